import type { BackendCatalog } from '../backends/catalog.ts';
import type { Gateways } from '../backends/gateways.ts';
import type { Home } from '../config/home.ts';
import type { Installation } from '../config/installation.ts';
import type { Credentials } from '../credentials/credentials.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Processes } from '../terminal/processes.ts';
import type { Shims } from '../workspaces/shims.ts';

/** The adapters, as the composition root hands them to each subject. */
export interface Services {
  ledger: Ledger;
  home: Home;
  installation: Installation;
  credentials: Credentials;
  remotes: Remotes;
  processes: Processes;
  backends: BackendCatalog;
  gateways: Gateways;
  /** The owner's environment as their login shell has it. */
  ownerEnv: () => Promise<NodeJS.ProcessEnv>;
  knownSecrets: () => Promise<string[]>;
  shims: () => Promise<Shims>;
}
