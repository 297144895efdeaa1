import { hostOf } from '../backends/access.ts';
import { SkepError } from '../contract/errors.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { SandboxStatus } from '../sandbox/confinement.ts';
import { baseEnvironment, proxyEnvironment } from '../sandbox/environment.ts';
import { isListable } from '../sandbox/host-names.ts';
import { PACKAGE_HOSTS } from '../sandbox/hosts.ts';
import type { RunSpaceOptions } from './run-space.ts';

/** Nothing falls back to running unconfined. */
export function requireSandbox(sandbox: SandboxStatus): void {
  if (sandbox.available) return;
  throw new SkepError(
    'unavailable',
    [sandbox.cause, sandbox.remedy, sandbox.command].filter(Boolean).join(' '),
  );
}

/** The environment and the network that a repository's code gets. `settings` is asked again for each process. */
export async function surroundings(
  ownerEnv: NodeJS.ProcessEnv,
  confined: boolean,
  settings: () => Pick<RepoSettings, 'hosts' | 'registries'> | undefined,
): Promise<Pick<RunSpaceOptions, 'baseEnv' | 'hosts' | 'registries' | 'confined'>> {
  // Loaded with the first run, which keeps its parsers out of start-up.
  const { ownerRegistries } = await import('../sandbox/owner-registries.ts');
  const registries = await ownerRegistries(ownerEnv);
  const registryHosts = [...PACKAGE_HOSTS, ...registries.urls.map(({ href }) => hostOf(href))];
  return {
    baseEnv: { ...baseEnvironment(ownerEnv), ...(!confined && proxyEnvironment(ownerEnv)) },
    hosts() {
      const repo = settings();
      return [...(repo?.registries ? registryHosts : []), ...(repo?.hosts ?? [])].filter(isListable);
    },
    registries,
    confined,
  };
}
