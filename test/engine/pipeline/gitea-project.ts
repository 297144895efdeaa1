import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startFlakyProxy } from '../../support/flaky-proxy.ts';
import { startGitea, type Account, type Gitea } from '../../support/gitea.ts';
import { shellAgent, Skep } from '../../support/skep.ts';
import { COMMIT_FIX } from './local-project.ts';

/** Call inside a suite. Gives a Skep that reaches a real Gitea through a proxy which can be made to fail. */
export function giteaProjects() {
  let gitea: Gitea;
  beforeAll(async () => void (gitea = await startGitea()));
  afterAll(() => gitea.stop());

  return async function giteaProject({
    script = COMMIT_FIX,
    poll = '1h',
    author = 'maintainer' as Account,
    isPrivate = false,
  } = {}) {
    const repo = await gitea.createRepo({ files: { 'answer.txt': '41\n' }, private: isPrivate });
    if (isPrivate && author === 'outsider') {
      await gitea.createAccount(author);
      await repo.api('PUT', `/collaborators/${author}`, { permission: 'read' });
    }
    await repo.openIssue({ title: 'The answer is wrong', body: 'It should be 42.', as: author });
    const proxy = await startFlakyProxy(gitea.url);
    onTestFinished(() => proxy.stop());
    const settings = {
      forges: { home: { kind: 'gitea', url: proxy.url, token_env: 'GITEA_TOKEN', poll } },
      repos: [{ name: repo.name, forge: 'home', verify: 'true' }],
      ...shellAgent(script),
    };
    const skep = await new Skep(settings, { GITEA_TOKEN: gitea.token }).start();
    const issue = `${repo.name}#1`;
    await skep.itemReaches(issue, author === 'outsider' ? 'triage' : 'actionable');
    return { gitea, repo, proxy, skep, issue };
  };
}
