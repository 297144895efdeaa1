import { afterAll, beforeAll } from 'vitest';
import type { Files } from '../../support/git.ts';
import { startGitea } from '../../support/gitea.ts';
import { startGitHub } from '../../support/github/index.ts';
import { shellAgent, Skep } from '../../support/skep.ts';
// For its hooks, which stop every Skep and remove its folders.
import '../pipeline/local-project.ts';

export const APPROVE = `skep tool submit_review '{"verdict":"approve","findings":[]}'`;

/** One script for both roles. `$N` is the number of the issue or pull request. */
export function authorAndReviewer(author: string, reviewer = APPROVE) {
  return `N=\${SKEP_ITEM##*#}; if [ "$SKEP_ROLE" = reviewer ]; then ${reviewer}; else ${author}; fi`;
}

const START = { gitea: () => startGitea({ defaultQueue: true }), github: startGitHub };

/** Call inside a suite. Gives a new repository on that forge, and a Skep for it that is not yet started. */
export function projectsOn<Kind extends keyof typeof START>(kind: Kind) {
  type Server = Awaited<ReturnType<(typeof START)[Kind]>>;
  let server: Server;
  beforeAll(async () => void (server = (await START[kind]()) as Server));
  afterAll(() => server.stop());

  return async function project(
    script: string,
    options: { files?: Files; repo?: object; settings?: object } = {},
  ) {
    const repo = (await server.createRepo({
      files: options.files ?? { 'README.md': '# Test\n' },
    })) as Awaited<ReturnType<Server['createRepo']>>;
    const settings = {
      level: 6,
      forges: { home: { kind, url: server.url, token_env: 'FORGE_TOKEN', poll: '2s' } },
      repos: [{ name: repo.name, forge: 'home', verify: 'true', ...options.repo }],
      ...shellAgent(script),
      limits: { agents: 2, load: 1000, free_memory_mb: 0, free_disk_mb: 0 },
      ...options.settings,
    };
    const skep = new Skep(settings, { FORGE_TOKEN: server.token });
    return { server, repo, skep, settings, ref: (number: number) => `${repo.name}#${number}` };
  };
}
