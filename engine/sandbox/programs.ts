import { realpathSync } from 'node:fs';
import { delimiter, isAbsolute, relative, resolve, sep } from 'node:path';
import which from 'which';

export function realPath(path: string): string | null {
  try {
    return realpathSync(path);
  } catch {
    return null;
  }
}

/** True for the folder itself too. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Relative entries are left out: they would find programs in whatever an agent wrote. */
export function pathFolders(path: string | undefined): string[] {
  return (path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

/** The absolute path of an executable, given a bare name or a path from `cwd`. */
export async function findProgram(
  name: string,
  path: string | undefined,
  cwd: string,
): Promise<string | null> {
  if (/[/\\]/.test(name)) return which(resolve(cwd, name), { nothrow: true });
  const folders = pathFolders(path);
  // Given an empty path, `which` would search this process's own.
  if (name === '' || folders.length === 0) return null;
  return which(name, { path: folders.join(delimiter), nothrow: true });
}
