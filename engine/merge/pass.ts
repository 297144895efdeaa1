import type { TrainCar } from '../contract/review.ts';
import type { RepoSettings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Base } from '../store/tables/merging.ts';
import type { Car, Line } from './cars.ts';
import type { Tester } from './tester.ts';

/** What one pass of a train works with. The base was read when it began. */
export interface Pass {
  ledger: Ledger;
  remote: Remote;
  line: Line;
  repo: RepoSettings;
  base: Base;
  tester: Tester;
  signal: AbortSignal;
  /** Says what the train is doing, and to which cars. */
  say(why: string, state?: TrainCar['state'], cars?: Car[]): void;
}

/** After a move the train looks again at once. Otherwise it waits for news, or its next look. */
export type Progress = 'moved' | 'waits';

export function numbersOf(numbers: number[]): string {
  return new Intl.ListFormat('en-GB').format(numbers.map((number) => `#${number}`));
}
