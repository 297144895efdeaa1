import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These start servers and agents. A fresh clone has no timings, and a file's size says little about its time. */
const SLOWEST_FIRST = [
  /review\/repair|merge\/(?!rules)|forge\/gitea|github-sync|simulation\.test/,
  /conformance\/|governor\/(spending|unattended)/,
  /pipeline\//,
  /confinement\/|command-line|orphans|terminal|sample|flood/,
];

function rank({ moduleId }: TestSpecification): number {
  const found = SLOWEST_FIRST.findIndex((pattern) => pattern.test(moduleId.split('/test/engine/').at(-1)!));
  return found === -1 ? SLOWEST_FIRST.length : found;
}

/** Leaves the quick files for last, so that no core waits for one long file at the end. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
