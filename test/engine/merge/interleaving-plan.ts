import * as fc from 'fast-check';

/** Each of these must stop a merge if it happens before the gate reads. */
const OBSTACLES = [
  'hold',
  'close',
  'failed check',
  'pending check',
  'push',
  'push disguised as an update',
  'base move',
] as const;
const FAULTS = ['lost reply', 'lost request', 'crash'] as const;

export type Kind = (typeof OBSTACLES | typeof FAULTS)[number];

/** It happens to one pull request, `delay` requests of the engine's after its cue. */
export interface Mishap {
  kind: Kind;
  /**
   * - `look`: the engine reads the pull request, and nothing stands in the way of its merge
   * - `write`: it asks for the pull request to be merged or updated
   * - `merge`: it asks for the merge
   * - `start`: the owner has approved it
   */
  cue: 'look' | 'write' | 'merge' | 'start';
  delay: number;
}

export interface PullPlan {
  nature: 'sound' | 'faulty' | 'never approved';
  mishaps: Mishap[];
}

export interface RepoPlan {
  testedBy: 'verify' | 'checks';
  pulls: PullPlan[];
}

const shuffled = <Value>(values: Value[]) => fc.shuffledSubarray(values, { minLength: values.length });

const anyMishap: fc.Arbitrary<Mishap> = fc.record({
  kind: fc.constantFrom(...OBSTACLES, ...FAULTS),
  cue: fc.constantFrom('look', 'look', 'write', 'start'),
  // A merge takes about this many requests.
  delay: fc.nat(20),
});

const SOUND_PER_REPO = 3;
const SEATS = 2 * SOUND_PER_REPO;

/** Chance alone would seldom hit the moments that matter most, so every plan has these. */
export const AT_THE_GATE = OBSTACLES.map((kind): Mishap => ({ kind, cue: 'look', delay: 0 }));
const AT_THE_MERGE = [...FAULTS, 'push' as const].map((kind): Mishap => ({ kind, cue: 'merge', delay: 0 }));

/** Each deck is dealt among the sound pull requests. */
const soundPulls = fc
  .tuple(
    shuffled(AT_THE_GATE),
    fc.array(anyMishap, { minLength: SEATS, maxLength: SEATS }),
    shuffled(AT_THE_MERGE),
  )
  .map((decks) =>
    Array.from({ length: SEATS }, (_, seat): PullPlan => {
      const mishaps = decks.flatMap((deck) => deck.filter((_, card) => card % SEATS === seat));
      return { nature: 'sound', mishaps };
    }),
  );

function repoPlan(testedBy: RepoPlan['testedBy'], sound: PullPlan[]): fc.Arbitrary<RepoPlan> {
  const unsound = (['faulty', 'never approved'] as const).map((nature) => ({ nature, mishaps: [] }));
  return shuffled([...sound, ...unsound]).map((pulls) => ({ testedBy, pulls }));
}

/** One engine serves both, so a crash that is timed for one catches the other anywhere. */
export const repoPlans = soundPulls.chain((pulls) =>
  fc.tuple(
    repoPlan(
      'verify',
      pulls.filter((_, seat) => seat % 2 === 0),
    ),
    repoPlan(
      'checks',
      pulls.filter((_, seat) => seat % 2 === 1),
    ),
  ),
);
