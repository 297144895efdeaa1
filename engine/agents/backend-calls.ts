import { randomUUID } from 'node:crypto';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import { record } from '../ledger/audit.ts';
import { releaseBackend } from '../ledger/backend-holds.ts';
import { baseEnvironment } from '../sandbox/environment.ts';
import type { Services } from '../services/services.ts';
import type { TerminalProcess } from '../terminal/processes.ts';
import type { HandlersOf } from '../views/subject.ts';
import type { BackendWatch } from './backend-watch.ts';

export function backendCalls(services: Services, watch: BackendWatch): HandlersOf<'backends'> {
  const { ledger, backends, processes } = services;
  const signIns = new Map<string, TerminalProcess>();
  const note = (action: string, text: string): void =>
    record(ledger, { actor: 'owner', action: `backend.${action}`, text });

  /** A CLI needs no entry until it has a setting, and then the entry needs its kind. */
  function change(id: string, fields: Record<string, unknown>): void {
    const { kind } = backends.settingsOf(id);
    ledger.settings.edit((document) => {
      for (const [field, value] of Object.entries({ kind, ...fields }))
        if (value !== undefined) setSetting(document, ['backends', id, field], value);
    });
  }

  async function followSignIn(id: string, terminal: string, signIn: TerminalProcess): Promise<void> {
    signIns.set(terminal, signIn);
    const { code } = await signIn.exited;
    signIns.delete(terminal);
    if (code === 0) {
      releaseBackend(ledger, id);
      note('signed-in', `Signed in to ${backends.labelOf(id)}.`);
    }
    watch.refresh();
  }

  return {
    'backends.list': ({ versions }) => watch.look(versions),

    async 'backends.signIn'({ backend: id }) {
      const backend = backends.get(id);
      if (!backend.signIn) throw new SkepError('refused', `${backend.label} has no sign-in.`);
      const { access, env, ...launch } = await backend.signIn();
      // An earlier one may hold the port to which the browser returns.
      await Promise.all([...signIns.values()].map((earlier) => earlier.kill()));
      const marker = randomUUID();
      const terminal = `sign-in-${marker}`;
      const wholeEnv = { ...baseEnvironment(await services.ownerEnv()), ...env };
      const signIn = await processes.spawn(terminal, {
        ...launch,
        env: wholeEnv,
        confinement: access,
        marker,
      });
      followSignIn(id, terminal, signIn).catch((error: unknown) =>
        ledger.log.warn({ err: error }, 'The end of a sign-in was not recorded'),
      );
      return { terminal };
    },

    'backends.endSignIn': async ({ terminal }) => void (await signIns.get(terminal)?.kill()),

    async 'backends.useApiKey'({ backend: id }) {
      const { unusedKeyEnv, label } = await backends.get(id).status({ version: false });
      if (!unusedKeyEnv)
        throw new SkepError('refused', `Your environment holds no unused API key for ${label}.`);
      change(id, { pass_env: [...new Set([...backends.settingsOf(id).pass_env, unusedKeyEnv])] });
    },

    'backends.makeDefault'({ backend: id }) {
      // It throws if there is none of that name.
      backends.get(id);
      if (backends.assign('defaults').id === id) return;
      ledger.settings.edit((document, { agents }) => {
        // These were chosen for the old default, and would mean nothing to the new one.
        for (const [role, { backend }] of Object.entries(agents)) {
          if (backend && role !== 'defaults') continue;
          for (const field of ['model', 'effort']) setSetting(document, ['agents', role, field], null);
        }
        setSetting(document, ['agents', 'defaults', 'backend'], id);
      });
    },

    'backends.configure'({ backend: id, gateway, model }) {
      if (backends.settingsOf(id).kind === 'command')
        throw new SkepError('refused', `"${id}" is a command of your own, which chooses its model itself.`);
      if (gateway) services.gateways.settingsOf(gateway);
      change(id, { gateway, model });
    },

    'backends.tryAgain'({ backend: id }) {
      const { label } = backends.get(id);
      releaseBackend(ledger, id);
      note('released', `Let ${label} try again.`);
    },
  };
}
