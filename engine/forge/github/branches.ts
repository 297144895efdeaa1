import type { Mirror } from '../../git/mirror.ts';
import { ForgeError } from '../forge.ts';
import { GitTraffic } from '../git-traffic.ts';
import type { GitHubClient } from './client.ts';
import { readPull } from './items.ts';
import { WORKFLOW_SCOPE, workflowLack } from './refusals.ts';
import { isFromFork } from './replies.ts';

export function githubTraffic(client: GitHubClient, mirror: Mirror): GitTraffic {
  const { transport } = client;
  const { settings, credential } = transport.options;
  return new GitTraffic(
    {
      repo: () => client.repo,
      async address() {
        transport.quota.admit(null);
        return {
          url: `${settings.url}/${client.repoPath}.git`,
          authorization: `Basic ${btoa(`x-access-token:${await transport.token(client.repo)}`)}`,
        };
      },
      diagnose: () => client.repository(),
      async pullHead(number) {
        const pull = await readPull(client, number);
        return {
          sha: pull.head.sha,
          branch: pull.state === 'open' && !isFromFork(pull) ? pull.head.ref : null,
        };
      },
      accessRemedy: `The token from ${credential.source} needs the repo scope or the permission contents: write, and its account needs write access.`,
      forgetToken: () => credential.forget(),
      explainRefusal: (words) =>
        /create or update workflow/.test(words)
          ? new ForgeError(
              'unauthorized',
              `${client.repo} refused the push. ${workflowLack(transport.options)}`,
              { lacks: WORKFLOW_SCOPE },
            )
          : null,
    },
    mirror,
  );
}
