// The text of the large store, and so of the queries that search it.
const COMMON =
  `the to in is when a of not with for error on and it fails add fix test after file request should
  cache parser retry token header stream queue index upload timeout crash slow empty wrong config login`.split(
    /\s+/,
  );
const SYLLABLES =
  `ab ac al an ar ba be bi ca che co con da de di en er es fa fi for ga ge ha in is ja ka la le li lo
  ma me mi mo na ne no or pa pe po pro qu ra re ri ro sa se si so sta ta te ti to tra un ur va ve wa yo ze`.split(
    /\s+/,
  );
const SIZE = 4000;

const areas = 'api auth build cli database docs editor forms network packaging search sync themes windows';
export const LABELS = [
  ...['bug', 'enhancement', 'question', 'good first issue', 'help wanted', 'regression', 'performance'],
  ...['security', 'flaky', 'needs repro', 'dependencies', 'refactor', 'accessibility', 'breaking'],
  ...['p0', 'p1', 'p2', 'p3'].map((priority) => `priority: ${priority}`),
  ...['xs', 's', 'm', 'l'].map((size) => `size/${size}`),
  ...areas.split(' ').map((area) => `area/${area}`),
];

export type Vocabulary = ReturnType<typeof vocabulary>;

/** The same numbers give the same words. */
export function vocabulary(random: () => number) {
  const pick = <Value>(values: readonly Value[]) => values[Math.floor(random() * values.length)]!;
  /** As in Zipf's law, the nth value comes up about 1/n as often as the first. */
  const zipf = <Value>(values: readonly Value[]) => values[Math.floor((values.length + 1) ** random()) - 1]!;
  const known = new Set(COMMON);
  while (known.size < SIZE)
    known.add(Array.from({ length: pick([2, 2, 3, 3, 4]) }, () => pick(SYLLABLES)).join(''));
  const words = [...known];
  return {
    pick,
    text: (length: number) => Array.from({ length }, () => zipf(words)).join(' '),
    labels: () => [...new Set(Array.from({ length: pick([0, 1, 1, 2, 2, 3]) }, () => zipf(LABELS)))],
  };
}
