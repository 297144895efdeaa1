import { afterEach, onTestFinished } from 'vitest';
import type { TokenOptions } from '../../support/github/account-verbs.ts';
import { startGitHub } from '../../support/github/index.ts';
import { shellAgent, Skep, stopEverySkep } from '../../support/skep.ts';
import { COMMIT_FIX } from '../pipeline/local-project.ts';

afterEach(stopEverySkep);

/** A Skep that reads the GitHub stand-in only when `sync` is called. */
export async function githubProject({
  script = COMMIT_FIX,
  token = undefined as TokenOptions | undefined,
  isPrivate = false,
  level = 2,
} = {}) {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const repo = await github.createRepo({
    name: 'acme/api',
    files: { 'answer.txt': '41\n' },
    private: isPrivate,
  });
  const secret = await github.createToken('maintainer', token);
  const settings = {
    level,
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '1h' } },
    repos: [{ name: repo.name, forge: 'hub', verify: 'true' }],
    ...shellAgent(script),
  };
  const skep = await new Skep(settings, { HUB_TOKEN: secret, OTHER_TOKEN: github.token }).start();
  const sync = () => skep.call('repos.sync', { repo: repo.name });
  return { github, repo, skep, secret, sync };
}
