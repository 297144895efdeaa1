import { join } from 'node:path';
import { Mirror } from '../../../engine/git/mirror.ts';
import { createRepository, temporaryFolder, type Files } from '../../support/git.ts';

/** A repository with one commit on `main`, and `work` checked out. `publish` copies a branch into the mirror. */
export function createHistory(files?: Files) {
  const repo = createRepository(files);
  const base = repo.git('rev-parse', 'HEAD');
  repo.git('checkout', '-b', 'work');
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  const publish = (branch = 'work') =>
    mirror.fetch(repo.path, `refs/heads/${branch}`, `refs/heads/${branch}`);
  return { repo, base, mirror, publish };
}
