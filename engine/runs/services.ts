import type { LimitFunction } from 'p-limit';
import type { GovernorState } from '../policy/governor/state.ts';
import type { Services } from '../services/services.ts';
import type { Shells } from './shells.ts';

export interface RunServices extends Services {
  /** The loopback port of the server for agents' tools and hooks. */
  agentPort: () => Promise<number>;
  shells: Shells;
  /** Runs a verify command once there is room for one more. */
  verifySlots: LimitFunction;
  governorState: () => GovernorState;
}
