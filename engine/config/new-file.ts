import { open, rm } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { messageOf, SkepError } from '../contract/errors.ts';

/** For exports. It replaces no file, and leaves no half of one. */
export async function writeNewFile(
  path: string,
  parts: Iterable<string> | AsyncIterable<string>,
): Promise<void> {
  if (!isAbsolute(path)) throw new SkepError('invalid', 'Give the full path of the file to write.');
  const file = await open(path, 'wx', 0o600).catch((error: unknown) => {
    const remedy = 'Name a new file in a folder that exists.';
    throw new SkepError('invalid', `Cannot create the file: ${messageOf(error)}. ${remedy}`);
  });
  try {
    for await (const part of parts) await file.appendFile(part);
    await file.close();
  } catch (error) {
    await file.close();
    await rm(path, { force: true });
    throw error;
  }
}
