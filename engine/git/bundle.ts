import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { SkepError } from '../contract/errors.ts';

const MAX_BUNDLE_MB = 512;
const MAX_HEADER_BYTES = 1024 * 1024;

/** Splits a bundle into its HEAD and its pack. An agent could have put a link or a pipe in the file's place. */
export async function readBundle(file: string): Promise<{ head: string; pack: Buffer }> {
  const unusable = (why: string, cause?: unknown): SkepError =>
    new SkepError('invalid', `The workspace's commits cannot be read: their bundle ${why}.`, { cause });

  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(
    (error: unknown) => Promise.reject(unusable('is missing or is not a plain file', error)),
  );
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw unusable('is not a plain file');
    if (stats.size > MAX_BUNDLE_MB * 1024 * 1024) throw unusable(`is larger than ${MAX_BUNDLE_MB} MB`);
    const bytes = await handle.readFile();
    const headerEnd = bytes.subarray(0, MAX_HEADER_BYTES).indexOf('\n\n');
    const header = bytes.toString('latin1', 0, Math.max(headerEnd, 0));
    if (!/^# v[23] git bundle\n/.test(header)) throw unusable('is damaged');
    const head = /\n([0-9a-f]{40}) HEAD(?:\n|$)/.exec(header)?.[1];
    if (!head) throw unusable('has no HEAD');
    return { head, pack: bytes.subarray(headerEnd + 2) };
  } finally {
    await handle.close();
  }
}
