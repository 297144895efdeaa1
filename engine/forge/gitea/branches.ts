import type { Mirror } from '../../git/mirror.ts';
import { GitTraffic } from '../git-traffic.ts';
import type { GiteaClient } from './client.ts';
import { readPull, readRepository } from './items.ts';

export function giteaTraffic(client: GiteaClient, mirror: Mirror): GitTraffic {
  return new GitTraffic(
    {
      repo: () => client.repo,
      address: async () => ({
        url: `${client.server.url}/${client.repoPath}.git`,
        // Gitea holds git to the token's scopes only when the token comes as a password.
        authorization: `Basic ${btoa(`skep:${await client.token()}`)}`,
      }),
      diagnose: () => readRepository(client),
      async pullHead(number) {
        const { head, base, state } = await readPull(client, number);
        return {
          sha: head.sha,
          branch: state === 'open' && head.repo_id === base.repo_id ? head.label : null,
        };
      },
      accessRemedy: `The token from ${client.server.tokenSource} needs the write:repository scope, and its account needs write access.`,
    },
    mirror,
  );
}
