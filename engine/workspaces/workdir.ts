import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SkepError } from '../contract/errors.ts';
import { isWithin } from '../sandbox/programs.ts';

/** `./a//b/` and `a\b` are both `a` and `b`. */
export function pathParts(path: string): string[] {
  return path.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
}

/** Where a repository's commands start in this checkout. */
export async function startFolder(checkout: string, workdir: string | undefined): Promise<string> {
  if (!workdir) return checkout;
  const folder = await realpath(join(checkout, ...pathParts(workdir))).catch(() => null);
  const remedy = "Choose another sub-folder in the repository's settings.";
  if (folder && !isWithin(await realpath(checkout), folder))
    throw new SkepError('refused', `The sub-folder ${workdir} is a link out of the repository. ${remedy}`);
  if (!folder || !(await stat(folder)).isDirectory())
    throw new SkepError('not-found', `The repository has no folder ${workdir}. ${remedy}`);
  return folder;
}
