import { SkepError } from '../contract/errors.ts';
import type { SandboxStatus } from '../sandbox/confinement.ts';
import { baseEnvironment, proxyEnvironment } from '../sandbox/environment.ts';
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

/** The environment and the network that a repository's code gets. */
export function surroundings(
  ownerEnv: NodeJS.ProcessEnv,
  confined: boolean,
  hosts: string[] = [],
): Pick<RunSpaceOptions, 'baseEnv' | 'hosts' | 'confined'> {
  return {
    baseEnv: { ...baseEnvironment(ownerEnv), ...(!confined && proxyEnvironment(ownerEnv)) },
    hosts: [...PACKAGE_HOSTS, ...hosts],
    confined,
  };
}
