import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextBatchMove } from '../../../engine/policy/bisect.ts';
import { derive } from '../../../engine/policy/derive.ts';
import type { ItemFacts } from '../../../engine/policy/facts.ts';
import { judge } from '../../../engine/policy/gate.ts';
import { itemFacts, NOW, rulesAt } from '../random-facts.ts';

const SEEDED = { seed: 20270110, numRuns: 3000 };

function verdictOn(item: ItemFacts, authority: 'level' | 'owner' = 'level') {
  const write = { kind: 'merge', headSha: 'a', baseRef: 'main' } as const;
  const { level, approvals } = item.work;
  return judge(
    { write, actor: 'skep', authority, createdAt: NOW },
    { now: NOW, level, approvals, paused: false, item, run: null },
  ).outcome;
}

const [any] = await fc.sample(
  itemFacts.filter(({ item, issue, run }) => Boolean(item.head && issue && run)),
  { seed: 1, numRuns: 1 },
);

/** Skep's own pull request at level 6, with nothing against it. */
function sound() {
  const plain = {
    state: 'open',
    labels: [],
    outgoing: [],
    selfAccepted: false,
    mergeFailure: null,
    opinions: [],
  };
  const run = {
    ...any.run,
    state: 'done',
    endedAt: 1,
    role: 'scanner',
    authority: 'level',
    pushedSha: 'a',
    repairs: 0,
  };
  const undecided = {
    acceptedAt: null,
    clearedAt: null,
    approvedAt: null,
    rejectedAt: null,
    heldBack: null,
    sentBack: [],
    expects: [],
  };
  const pull = {
    ...any.pull,
    ...plain,
    checks: [],
    rules: null,
    unmergeableSince: null,
    pull: { headSha: 'a', headRef: 'topic', baseRef: 'main', fromFork: false, draft: false, mergeable: true },
    head: {
      ...any.pull!.head,
      ...undecided,
      sha: 'a',
      origin: 'a',
      at: 0,
      originAt: 0,
      alerts: [],
      isBump: false,
      testedOnto: 'tree',
      paths: ['billing/a.js'],
    },
  };
  const reviews = [{ run, perspective: 'whole', verdict: 'approve' }];
  const base = { tree: 'tree', failing: [], hasChecks: false, stopped: null };
  return structuredClone({
    ...any,
    item: pull,
    pull,
    issue: { ...any.issue, ...plain },
    run,
    reviews,
    base,
    work: rulesAt(6),
  }) as ItemFacts;
}

const check = (state: 'failed' | 'pending') => [{ name: 'build', state, url: null }];
const ALERT = { rule: 'test_removal', path: 'a.test.js', line: null, detail: 'Gone.' } as const;

/** What stops an unasked merge, and whether the owner's approval overcomes it. */
const FAULTS: [string, (facts: ItemFacts) => unknown, boolean][] = [
  ['level 5', (facts) => (facts.work = rulesAt(5)), true],
  ['an adoption', (facts) => (facts.adopter = { run: 'other', isMerged: false }), false],
  ['no review', (facts) => (facts.reviews = []), true],
  ['a review that leaves it to the owner', (facts) => (facts.reviews[0]!.verdict = 'human'), true],
  ['a review that asks for changes', (facts) => (facts.reviews[0]!.verdict = 'changes'), true],
  [
    'a perspective with no review',
    (facts) => (facts.work = rulesAt(6, { more: 'review: { perspectives: [security] }' })),
    true,
  ],
  ["a commit that is not Skep's", (facts) => (facts.run!.pushedSha = 'b'), true],
  [
    'an approval rule',
    (facts) => (facts.work = rulesAt(6, { more: 'approvals: [{ action: merge, paths: [billing] }]' })),
    true,
  ],
  [
    'an issue that no person asked for',
    (facts) =>
      Object.assign(facts, {
        work: rulesAt(6, { more: 'review: { intent_gate: on }' }),
        issue: { ...facts.issue, selfAccepted: true },
      }),
    true,
  ],
  ['nothing that tests it', (facts) => (facts.work = rulesAt(6, { verify: null })), false],
  ['a test on another base', (facts) => (facts.base!.tree = 'newer'), false],
  ['no test', (facts) => (facts.pull!.head!.testedOnto = null), false],
  ['a stopped train', (facts) => (facts.base!.stopped = 'It is red.'), false],
  ['a failed check', (facts) => (facts.pull!.checks = check('failed')), false],
  ['a pending check', (facts) => (facts.pull!.checks = check('pending')), false],
  [
    'a check that has yet to report',
    (facts) => Object.assign(facts.pull!.head!, { at: NOW - 1, expects: ['build'] }),
    false,
  ],
  ['an alert', (facts) => (facts.pull!.head!.alerts = [ALERT]), false],
  ['a hold on its issue', (facts) => (facts.issue!.labels = ['hold']), false],
  ['a closed issue', (facts) => (facts.issue!.state = 'closed'), false],
  ['a draft', (facts) => (facts.pull!.pull!.draft = true), false],
  [
    "a person's request for changes",
    (facts) =>
      (facts.pull!.opinions = [
        { id: '1', author: 'peer', verdict: 'changes-requested', sha: 'a', asks: false },
      ]),
    false,
  ],
  [
    'its soak',
    (facts) =>
      (Object.assign(facts, { work: rulesAt(6, { more: 'train: { soak: 1h }' }) }).pull!.head!.originAt =
        NOW - 1),
    false,
  ],
];

test('a sound pull request merges unasked, and a gate in shadow mode holds nothing', () => {
  expect([verdictOn(sound()), derive(sound(), NOW).todo]).toEqual(['allow', 'merge']);
  const work = rulesAt(6, { more: 'review: { gate: shadow }' });
  const facts = { ...sound(), work };
  facts.reviews[0]!.verdict = 'changes';
  expect([verdictOn(facts), derive(facts, NOW).todo]).toEqual(['allow', 'merge']);
});

test.each(FAULTS)('%s stops an unasked merge', (_, spoil, yieldsToApproval) => {
  const facts = sound();
  spoil(facts);
  expect(verdictOn(facts)).toBe('refuse');
  facts.pull!.head!.approvedAt = 1;
  expect([verdictOn(facts), verdictOn(facts, 'owner')]).toEqual([
    'refuse',
    yieldsToApproval ? 'allow' : 'refuse',
  ]);
});

test("no outsider's commit is reviewed or joins the train before it is accepted", async () => {
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      const { own, authorTrusted, author, head, pull } = facts.item;
      const isKnown = own || authorTrusted || (author === 'bumper' && !pull?.fromFork) || head?.acceptedAt;
      if (!isKnown) expect(['review', 'merge']).not.toContain(derive(facts, NOW).todo);
    }),
    SEEDED,
  );
});

test('nothing is ready before the sentinel has read it', async () => {
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      if (!facts.pull?.head) expect(derive(facts, NOW).standing.stage).not.toBe('ready');
    }),
    SEEDED,
  );
});

test('a forge that may only be checking is believed about a conflict once git agrees', () => {
  const since = NOW - 60_000;
  function placed(trial: object | null) {
    const facts = { ...sound(), work: rulesAt(5) };
    const trialMerge = trial && { since, baseRef: 'main', conflicts: true, at: NOW - 1, ...trial };
    Object.assign(facts.pull!, { unmergeableSince: since, trialMerge });
    Object.assign(facts.pull!.pull!, { mergeable: false, mayBeChecking: true });
    facts.pull!.head!.testedOnto = null;
    const { standing, todo } = derive(facts, NOW);
    return [standing.stage, todo];
  }
  expect(placed({})).toEqual(['conflict', 'repair']);
  expect(placed({ conflicts: false })).toEqual(['ready', null]);
  const outdated = [{ since: 1 }, { baseRef: 'release' }, { conflicts: false, at: NOW - 10 * 60_000 }];
  for (const trial of [null, ...outdated]) expect(placed(trial)).toEqual(['ready', 'trial-merge']);
});

test('halving merges every sound car, blames only the faulty, and never ends on a state that fails', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(true, true, true, true, false), { minLength: 1, maxLength: 20 }),
      (isSound) => {
        const known = new Map<string, boolean>();
        const merged: number[] = [];
        const waiting = isSound.map((_, car) => car);
        const state = (length: number) => [...merged, ...waiting.slice(0, length)];
        while (waiting.length > 0) {
          const move = nextBatchMove(waiting.map((_, at) => known.get(state(at + 1).join()) ?? null));
          if (move.do === 'blame-first') expect(isSound[waiting.shift()!]).toBe(false);
          else if (move.do === 'merge') merged.push(...waiting.splice(0, move.length));
          else {
            expect(known.has(state(move.length).join())).toBe(false);
            known.set(
              state(move.length).join(),
              state(move.length).every((car) => isSound[car]),
            );
          }
        }
        expect(merged).toEqual(isSound.flatMap((sound, car) => (sound ? car : [])));
        if (isSound.every(Boolean)) expect(known.size).toBe(1);
      },
    ),
    { ...SEEDED, numRuns: 500 },
  );
});
