import { lstat, mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { expandTilde } from '../config/home.ts';
import { SkepError } from '../contract/errors.ts';
import { SCAN_LIMITS } from '../git/concerns.ts';
import type { CopiedFile } from '../git/copied-files.ts';
import { pathParts } from './workdir.ts';

async function readSource(path: string, source: string): Promise<Buffer> {
  const unusable = (why: string): SkepError =>
    new SkepError(
      'invalid',
      `${source}, which is to be copied to ${path}, ${why}. Mend that, or change the repository's settings.`,
    );
  const file = expandTilde(source);
  if (!isAbsolute(file)) throw unusable('is not a full path');
  const info = await stat(file).catch(() => null);
  if (!info) throw unusable('does not exist');
  if (!info.isFile()) throw unusable('is not a file');
  if (info.size > SCAN_LIMITS.fileBytes) throw unusable('is larger than 10 MB');
  return readFile(file).catch(() => Promise.reject(unusable('cannot be read')));
}

/** Reads the files of a repository's `copy` setting. */
export function readCopies(copy: Record<string, string>): Promise<CopiedFile[]> {
  return Promise.all(
    Object.entries(copy).map(async ([typed, source]) => {
      const path = pathParts(typed).join('/');
      if (!path || /\p{Cc}/u.test(path))
        throw new SkepError('invalid', `${JSON.stringify(typed)} is not a path to copy a file to.`);
      return { path, bytes: await readSource(path, source) };
    }),
  );
}

/** Only for a fresh checkout, in which nothing runs yet that could swap a folder for a link meanwhile. */
export async function placeCopies(checkout: string, files: CopiedFile[]): Promise<void> {
  for (const { path, bytes } of files) {
    const refusal = (why: string): SkepError =>
      new SkepError('refused', `Cannot copy a file to ${path}: ${why}. Choose another path for it.`);
    let folder = checkout;
    for (const part of path.split('/').slice(0, -1)) {
      folder = join(folder, part);
      const info = await lstat(folder).catch(() => null);
      if (!info) await mkdir(folder);
      else if (!info.isDirectory()) throw refusal(`${part} is a link or a file in the repository`);
    }
    await writeFile(join(checkout, path), bytes, { flag: 'wx', mode: 0o600 }).catch(
      (error: NodeJS.ErrnoException) => {
        throw error.code === 'EEXIST' ? refusal('the repository has its own file there') : error;
      },
    );
  }
}

/** What a workspace was given is what its commits are checked for, even if the settings or the files change. */
export async function recordCopies(record: string, files: CopiedFile[]): Promise<void> {
  const entries = files.map(({ path, bytes }) => [path, bytes.toString('base64')]);
  await writeFile(record, JSON.stringify(entries), { mode: 0o600 });
}

export async function recordedCopies(record: string): Promise<CopiedFile[]> {
  const text = await readFile(record, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return '[]';
    throw error;
  });
  return (JSON.parse(text) as [string, string][]).map(([path, bytes]) => ({
    path,
    bytes: Buffer.from(bytes, 'base64'),
  }));
}
