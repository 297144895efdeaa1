import { AsyncLocalStorage } from 'node:async_hooks';

const background = new AsyncLocalStorage<true>();

/** Marks reads that nobody is waiting for. They stop short of the end of a quota, which is left to the owner. */
export function inBackground<Result>(work: () => Result): Result {
  return background.run(true, work);
}

export function isBackground(): boolean {
  return background.getStore() === true;
}
