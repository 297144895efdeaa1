import { hash } from 'node:crypto';
import { z } from 'zod';

const schema = z.object({
  repoId: z.number(),
  /** The next walk goes down to this time of update, on the server's clock. */
  floor: z.number(),
  /** Digests of the rows that the last walk passed, so that the overlap is not reported twice. */
  walked: z.record(z.string(), z.string()),
  openIssues: z.array(z.number()),
  /** `digest` covers the tip of the base too. `asks` is how many more times to ask although nothing changed. */
  openPulls: z.record(z.string(), z.object({ digest: z.string(), asks: z.number() })),
  /** When every open item was last listed, on our clock. Null when that is due again. */
  listedAt: z.number().nullable(),
  /** How far the repository's open count was from that list. GitHub counts some that it hides, such as spam. */
  uncounted: z.number(),
});

/** All that sync knows of a repository, so that a restart carries on from it. */
export type Cursor = z.output<typeof schema>;

/** Null for one that is not ours to go on from. */
export function readCursor(text: string | null, repoId: number): Cursor | null {
  try {
    const cursor = schema.parse(JSON.parse(text ?? ''));
    return cursor.repoId === repoId ? cursor : null;
  } catch {
    return null;
  }
}

export function digestOf(value: unknown): string {
  return hash('sha1', JSON.stringify(value), 'base64url').slice(0, 10);
}
