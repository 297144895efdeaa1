import { setImmediate as nextTurn } from 'node:timers/promises';
import { matchOwnRules, type Finding } from './secret-rules.ts';

/** A slice takes a few milliseconds to scan. */
const SLICE_BYTES = 64 * 1024;
/** More than the longest secret that a rule matches, so that each lies whole in some slice. */
const OVERLAP_BYTES = 12 * 1024;
/** Anything shorter would turn up in ordinary text. */
const SHORTEST_KNOWN_SECRET = 8;

/** Yields what looks like a secret, perhaps more than once, and lets the event loop run between slices. */
export async function* scanForSecrets(
  bytes: Buffer,
  knownSecrets: string[],
  path = 'text',
): AsyncGenerator<Finding> {
  const { matchSecretlint } = await import('./secretlint.ts');
  const known = knownSecrets
    .map((value) => value.trim())
    .filter(({ length }) => length >= SHORTEST_KNOWN_SECRET);
  const overlap = Math.max(OVERLAP_BYTES, ...known.map((value) => 2 * Buffer.byteLength(value)));

  for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
    const slice = bytes.toString('utf8', start, start + SLICE_BYTES + overlap);
    // NUL bytes may part one string from the next, or sit between the letters of one, as in UTF-16.
    for (const text of slice.includes('\0') ? [slice, slice.replaceAll('\0', '')] : [slice]) {
      await nextTurn();
      for (const value of known)
        if (text.includes(value)) yield { kind: 'one of your own credentials', value };
      yield* await matchSecretlint(text, path);
      yield* matchOwnRules(text);
    }
  }
}

/** The kind of the first secret in the text, such as "a GitHub token". */
export async function findSecret(text: string, knownSecrets: string[]): Promise<string | null> {
  for await (const { kind } of scanForSecrets(Buffer.from(text), knownSecrets)) return kind;
  return null;
}
