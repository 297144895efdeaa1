import type { GovernorState } from '../policy/governor/state.ts';
import type { WorkServices } from '../services/work-services.ts';
import type { Shells } from './shells.ts';

export interface RunServices extends WorkServices {
  /** The loopback port of the server for agents' tools and hooks. */
  agentPort: () => Promise<number>;
  shells: Shells;
  governorState: () => GovernorState;
}
