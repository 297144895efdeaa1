import { join } from 'node:path';
import type { Installation } from '../config/installation.ts';
import { PRACTICE_BACKEND } from '../contract/settings.ts';
import type { Backend } from './backend.ts';

const LABEL = 'Practice agent (scripted)';

/** Works the sample project's issues from prepared fixes, so that Skep can be tried with nothing installed. */
export function createPracticeBackend(installation: Installation): Backend {
  const sample = join(installation.resources, 'sample');
  return {
    label: LABEL,
    readsItself: [],
    status: async () => ({
      id: PRACTICE_BACKEND,
      label: LABEL,
      state: 'ready',
      detail: "A script that uses no model and knows only the sample's issues.",
      installCommand: null,
      canSignIn: false,
      efforts: [],
      unusedKeyEnv: null,
    }),
    launch: async () => ({
      argv: [installation.runtime, join(sample, 'practice-agent.mjs')],
      env: { ELECTRON_RUN_AS_NODE: '1' },
      access: { read: [sample], write: [], protect: [], hosts: [], ports: [] },
    }),
  };
}
