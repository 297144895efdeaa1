// Published releases of npm packages, as commits of a git repository.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRepository, repositoryAt, temporaryFolder } from '../support/git.ts';

const CHANGES_EACH = 18;
const CACHE = join(tmpdir(), 'skep-sentinel-releases');

const run = (program: string, args: string[], cwd: string): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26 });

/** A repository with a commit on `main` for each release up to `last`, kept between runs. */
export function releasesOf(name: string, last: string): { path: string; versions: string[] } {
  const path = join(CACHE, `${name}@${last}`);
  if (!existsSync(path)) {
    const downloads = temporaryFolder();
    const published = (JSON.parse(run('npm', ['view', name, 'versions', '--json'], downloads)) as string[])
      .flat()
      .filter((version) => !version.includes('-'))
      .toSorted(new Intl.Collator('en', { numeric: true }).compare);
    const versions = published.slice(0, published.indexOf(last) + 1).slice(-CHANGES_EACH - 1);
    if (versions.length === 0) throw new Error(`The registry has no ${name}@${last}.`);
    run('npm', ['pack', '--ignore-scripts', ...versions.map((version) => `${name}@${version}`)], downloads);

    const unfinished = `${path}.part`;
    rmSync(unfinished, { recursive: true, force: true });
    const repo = createRepository({}, { path: unfinished });
    for (const version of versions) {
      const files = join(downloads, version);
      mkdirSync(files);
      run('tar', ['-xzf', `${name}-${version}.tgz`, '-C', files, '--strip-components=1'], downloads);
      repo.git('read-tree', '--empty');
      repo.git('--work-tree', files, 'add', '--all', '--force');
      repo.git('commit', '--quiet', '--allow-empty', '--message', version);
    }
    renameSync(unfinished, path);
  }
  const log = repositoryAt(path).git('log', '--reverse', '--format=%s');
  return { path, versions: log.split('\n').slice(1) };
}
