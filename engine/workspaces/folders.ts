import { chmod, lstat, readdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../sandbox/programs.ts';

// These work from outside the sandbox on folders that confined code has written, so they follow no link out.

const SET_ASIDE = '.by-agent';
/** What can make git run a program, or look elsewhere for something that does. */
const GIT_TRIGGERS = ['config', 'config.worktree', 'commondir', 'hooks'];

/** Every folder below, each made ours to enter and change first, since tests and tools leave read-only ones. */
async function* openFolders(root: string): AsyncGenerator<{ path: string; names: string[] }> {
  const { mode } = await lstat(root);
  if ((mode & 0o700) !== 0o700) await chmod(root, mode | 0o700);
  const entries = await readdir(root, { withFileTypes: true });
  yield { path: root, names: entries.map(({ name }) => name) };
  for (const entry of entries) if (entry.isDirectory()) yield* openFolders(join(root, entry.name));
}

export async function removeFolder(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EACCES' || !(await lstat(path)).isDirectory()) throw error;
    await Array.fromAsync(openFolders(path));
    await remove();
  });
}

async function setAside(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => null))) return;
  await removeFolder(`${path}${SET_ASIDE}`);
  await rename(path, `${path}${SET_ASIDE}`);
}

/** Where a `.git` entry leads, be it a folder, a link or a `gitdir:` file. */
async function gitFolderOf(entry: string): Promise<string | null> {
  const info = await lstat(entry);
  const pointer =
    info.isFile() && info.size < 8192 ? /^gitdir: (.+?)[\r\n]*$/s.exec(await readFile(entry, 'utf8')) : null;
  const target = await realpath(resolve(await realpath(dirname(entry)), pointer?.[1] ?? '.git')).catch(
    () => null,
  );
  return target && (await lstat(target)).isDirectory() ? target : null;
}

/** The owner's own git, or just their shell's prompt, would run whatever the agent configured in any repository here. */
export async function disarmGit(checkout: string): Promise<void> {
  const folders = await Array.fromAsync(openFolders(checkout));
  for (const { path, names } of folders) {
    const name = names.find((one) => one.toLowerCase() === '.git');
    if (!name) continue;
    const gitFolder = await gitFolderOf(join(path, name));
    if (!gitFolder || !isWithin(checkout, gitFolder)) {
      await setAside(join(path, name));
      continue;
    }
    for (const trigger of GIT_TRIGGERS) await setAside(join(gitFolder, trigger));
    await writeFile(join(gitFolder, 'config'), '', { flag: 'wx' });
  }
}
