import { randomUUID } from 'node:crypto';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import { record } from '../ledger/audit.ts';
import { writeFlag } from '../ledger/flags.ts';
import { baseEnvironment } from '../sandbox/environment.ts';
import type { TerminalProcess } from '../terminal/processes.ts';
import type { HandlersOf } from '../views/subject.ts';
import { runChecks } from './doctor.ts';
import type { Services } from '../services/services.ts';
import { readSummary } from './summary.ts';

export function appCalls(services: Services): HandlersOf<'app' | 'settings' | 'backends'> {
  const { ledger, home, installation, backends, processes } = services;
  let signingIn: TerminalProcess | undefined;

  return {
    'app.status': () => ({
      version: installation.version,
      home: home.root,
      pid: process.pid,
      summary: readSummary(ledger),
    }),

    'app.doctor': (scope) => runChecks(services, scope),

    'app.pause'({ paused }) {
      ledger.store.write(() => {
        writeFlag(ledger.store, 'paused', paused ? 'yes' : null);
        record(ledger, {
          actor: 'owner',
          action: paused ? 'app.paused' : 'app.resumed',
          text: paused ? 'Paused Skep.' : 'Resumed Skep.',
        });
      });
    },

    'settings.get': () => ledger.settings.current,

    'settings.set'({ path, value }) {
      ledger.settings.edit((document) => setSetting(document, path, value));
      record(ledger, {
        actor: 'owner',
        action: 'settings.changed',
        text: `Changed the setting ${path.join('.')}.`,
      });
    },

    'backends.list': () => backends.statuses(),

    async 'backends.signIn'({ backend: id }) {
      const backend = backends.get(id);
      if (!backend.signIn) throw new SkepError('refused', `${backend.label} has no sign-in.`);
      const { access, env, ...launch } = await backend.signIn();
      await signingIn?.kill();
      const marker = randomUUID();
      const terminal = `sign-in-${marker}`;
      const wholeEnv = { ...baseEnvironment(await services.ownerEnv()), ...env };
      signingIn = await processes.spawn(terminal, { ...launch, env: wholeEnv, confinement: access, marker });
      return { terminal };
    },

    async 'backends.useApiKey'({ backend: id }) {
      const { unusedKeyEnv, label } = await backends.get(id).status();
      if (!unusedKeyEnv)
        throw new SkepError('refused', `Your environment holds no unused API key for ${label}.`);
      const { kind, pass_env } = backends.settingsOf(id);
      ledger.settings.edit((document) => {
        setSetting(document, ['backends', id, 'kind'], kind);
        setSetting(document, ['backends', id, 'pass_env'], [...pass_env, unusedKeyEnv]);
      });
    },
  };
}
