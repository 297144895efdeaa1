import type { ServerChoice } from '../contract/accounts.ts';
import { ghLogin } from '../credentials/gh.ts';
import type { ForgeServer } from '../forge/server.ts';
import type { Services } from '../services/services.ts';
import type { HandlersOf } from '../views/subject.ts';
import { clientIdOf, type DeviceSignIn } from './device-sign-in.ts';
import { findTarget, type Target } from './server-address.ts';
import { forgeSettings, signIn, signOut } from './sign-in.ts';

export function accountCalls(services: Services, device: DeviceSignIn): HandlersOf<'accounts' | 'forges'> {
  const { ledger, remotes, credentials } = services;
  const targetOf = (choice: ServerChoice): Target => findTarget(ledger.settings.current, choice);
  const serverOf = (forge: string): ForgeServer => remotes.server(forge, forgeSettings(ledger, forge));

  return {
    async 'accounts.offer'(choice) {
      const target = targetOf(choice);
      const { kind, url } = target;
      return {
        url,
        gh:
          kind === 'github'
            ? await ghLogin(url, await services.ownerEnv())
            : { installed: false, login: null },
        keychainProblem: await credentials.vault.problem(),
        hasClientId: clientIdOf(ledger.settings.current, target) !== undefined,
      };
    },
    'accounts.signIn': ({ method, anyway, ...choice }) =>
      signIn(services, targetOf(choice), method, { anyway }),
    'accounts.startDevice': (choice) => device.start(targetOf(choice)),
    'accounts.finishDevice': ({ flow }) => device.finish(flow),
    'accounts.cancelDevice': ({ flow }) => device.cancel(flow),
    'accounts.check': ({ forge }) => serverOf(forge).account(),
    'accounts.signOut': ({ forge }) => signOut(services, forge),
    'forges.repositories': ({ forge }) => serverOf(forge).repositories(),
  };
}
