import { setSetting } from '../config/settings-file.ts';
import { record } from '../ledger/audit.ts';
import { writeFlag } from '../ledger/flags.ts';
import type { HandlersOf } from '../views/subject.ts';
import { runChecks } from './doctor.ts';
import type { Services } from '../services/services.ts';
import { readSummary } from './summary.ts';

export function appCalls(services: Services): HandlersOf<'app' | 'settings'> {
  const { ledger, home, installation } = services;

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
    },
  };
}
