import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** Null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

export interface TestRepository {
  path: string;
  /** Runs git there and returns what it printed, trimmed. */
  git(...args: string[]): string;
  write(files: Files): void;
  /** Writes the files, commits everything and returns the commit. */
  commit(files: Files, message?: string): string;
}

const folders: string[] = [];

/** Test workers do not always get to exit in order, so suites also call this when they finish. */
export function removeTemporaryFolders(): void {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
process.once('exit', removeTemporaryFolders);

export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'skep-test-')));
  folders.push(folder);
  return folder;
}

/** An existing repository or worktree, used with none of this machine's git settings. */
export function repositoryAt(path: string): TestRepository {
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Maintainer',
    GIT_AUTHOR_EMAIL: 'maintainer@example.test',
    GIT_COMMITTER_NAME: 'Maintainer',
    GIT_COMMITTER_EMAIL: 'maintainer@example.test',
  };
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'maintenance.auto=false', ...args], {
      cwd: path,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();

  function write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const file = join(path, name);
      if (content === null) rmSync(file, { recursive: true });
      else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
  }

  function commit(files: Files, message = 'Change files'): string {
    write(files);
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  return { path, git, write, commit };
}

/** A repository with one commit, in a temporary folder unless `path` names another. */
export function createRepository(
  files: Files = { 'README.md': '# Test\n' },
  options: { path?: string; branch?: string } = {},
): TestRepository {
  const repository = repositoryAt(options.path ?? join(temporaryFolder(), 'project'));
  mkdirSync(repository.path, { recursive: true });
  repository.git('init', '--quiet', '--template=', `--initial-branch=${options.branch ?? 'main'}`);
  repository.commit(files, 'Start the project');
  return repository;
}
