import type { Services } from '../services/services.ts';
import type { Shells } from './shells.ts';

export interface RunServices extends Services {
  /** The loopback port of the server for agents' tools and hooks. */
  agentPort: () => Promise<number>;
  shells: Shells;
}
