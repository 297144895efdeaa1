import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Mirror } from '../../../engine/git/mirror.ts';
import { pushedOriginals, sealCommits } from '../../../engine/git/seal.ts';
import { createRepository, removeTemporaryFolders, temporaryFolder } from '../../support/git.ts';

afterAll(removeTemporaryFolders);

test('sealing again gives the same commit, and later rounds follow from what was pushed', async () => {
  const key = join(temporaryFolder(), 'key');
  // Unlike Ed25519, ECDSA gives a different signature each time.
  execFileSync('ssh-keygen', ['-q', '-t', 'ecdsa', '-N', '', '-f', key]);
  const seal = {
    identity: { name: 'Owner', email: 'owner@example.test' },
    signOff: true,
    signing: { config: { 'gpg.format': 'ssh', 'user.signingkey': key } },
  };
  const repository = createRepository();
  const mirror = new Mirror(join(temporaryFolder(), 'mirror.git'));
  const commit = (message: string) => {
    repository.commit({ file: message }, message);
    return mirror.fetch(repository.path, 'refs/heads/main', 'refs/runs/run');
  };
  const series = { runId: 'run', baseSha: repository.git('rev-parse', 'HEAD'), pushedSha: null };

  const first = await commit('One\n\nSigned-off-by: Owner <owner@example.test>');
  const pushedSha = await sealCommits(mirror, series, first, seal);
  expect(await sealCommits(mirror, series, first, seal)).toBe(pushedSha);
  const { stdout } = await mirror.read(['cat-file', 'commit', pushedSha]);
  expect(stdout).toContain('SSH SIGNATURE');
  expect(stdout.match(/Signed-off-by/g)).toHaveLength(1);

  const second = await commit('Two');
  for (const later of [seal, { ...seal, signing: null }, null]) {
    const head = await sealCommits(mirror, { ...series, pushedSha }, second, later);
    expect(await mirror.resolve(`${head}^`)).toBe(pushedSha);
    expect(await mirror.sameTree(head, second)).toBe(true);
  }
  expect(await pushedOriginals(mirror, { ...series, pushedSha })).toEqual([first]);
});
