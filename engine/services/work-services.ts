import type { LimitFunction } from 'p-limit';
import type { CleanCheckouts } from './clean-checkouts.ts';
import type { Services } from './services.ts';

/** With what only a running engine has. */
export interface WorkServices extends Services {
  cleanCheckouts: CleanCheckouts;
  /** Runs a verify command once there is room for one more. */
  verifySlots: LimitFunction;
}
