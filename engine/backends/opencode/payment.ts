import { omit } from 'es-toolkit';
import { SkepError } from '../../contract/errors.ts';
import { hostOf } from '../access.ts';
import type { CliSetup, Payment } from '../cli.ts';
import { collectLogins } from './logins.ts';
import { GATEWAY_KEY, GATEWAY_PROVIDER, hostsOf, KEY_VARIABLES, PROVIDERS } from './providers.ts';

export interface ProviderPayment extends Payment {
  /** The only ones that the run may use. Left to itself, OpenCode would also send code to its free models. */
  providers: string[];
}

export async function choosePayment(setup: CliSetup): Promise<ProviderPayment | null> {
  const { gateway, configured, label } = setup;
  const withoutKeys = omit(configured, KEY_VARIABLES);
  if (gateway) {
    return {
      description: `the gateway "${gateway.name}"`,
      env: { ...withoutKeys, ...(gateway.key && { [GATEWAY_KEY]: gateway.key }) },
      hosts: [hostOf(gateway.url)],
      isSignIn: false,
      providers: [GATEWAY_PROVIDER],
    };
  }

  const { usable, withheld } = await collectLogins(setup);
  if (usable.length > 0) {
    const leftOut =
      withheld.length > 0 ? `, without ${withheld.join(', ')}, which is not safe for a run` : '';
    return {
      description: `the sign-in that Skep keeps for it (${usable.join(', ')})${leftOut}`,
      env: withoutKeys,
      hosts: hostsOf(usable),
      isSignIn: true,
      providers: usable,
    };
  }

  const named = KEY_VARIABLES.filter((name) => configured[name]);
  const providers = [...PROVIDERS]
    .filter(([, { keyVariables }]) => keyVariables.some((name) => named.includes(name)))
    .map(([id]) => id);
  if (providers.length > 0) {
    const description = `the key in ${[...new Set(named)].join(' and ')}`;
    return { description, env: configured, hosts: hostsOf(providers), isSignIn: false, providers };
  }

  if (withheld.length === 0) return null;
  throw new SkepError(
    'refused',
    `${label}'s login for ${withheld.join(', ')} could write to repositories or load code, so no run gets it. Sign in again with "Login with GitHub Copilot", which only reads your profile, or with another provider.`,
  );
}
