import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MOVES } from '../../../engine/contract/decide.ts';
import type { Case } from '../../../engine/policy/decide/case.ts';
import { decide, type Advice } from '../../../engine/policy/decide/decide.ts';
import { stateAfter, type Made } from '../../../engine/policy/decide/effect.ts';
import { orderFor } from '../../../engine/policy/decide/order.ts';
import { RULES } from '../../../engine/policy/decide/rules.ts';
import { decisionInWords, earlierInWords, type Words } from '../../../engine/decide/words.ts';
import { derive } from '../../../engine/policy/derive.ts';
import type { Entry, ItemFacts } from '../../../engine/policy/facts.ts';
import { itemFacts, mostly, NOW, pick } from '../random-facts.ts';

const SEED = 7;
const standingOf = (facts: ItemFacts) => derive(facts, NOW).standing;

const ANSWERS = [...MOVES, 'leave', 'merge', 'approve', 'accept', 'release', 'constructor', 'a b c d e f'];
const prose = fc.oneof(
  fc.lorem({ maxCount: 200 }),
  fc.string({ unit: pick('a', ' ', '\n', '\t', '\u00a0', '\u3000', '字', '…', '😀'), size: 'large' }),
  fc.constant('x'.repeat(5000)),
);
const advice: fc.Arbitrary<Advice> = fc.oneof(pick<Advice[]>('off', 'unheard', 'silent'), {
  weight: 5,
  arbitrary: fc.record({
    move: pick(...ANSWERS),
    why: prose,
    message: mostly('Do it.', ''),
  }),
});
const ask = pick<Case['ask'][]>(
  null,
  { id: 1, kind: 'question', text: 'Which?', options: ['Red', 'Blue'] },
  { id: 1, kind: 'question', text: 'What should it print?', options: [] },
  { id: 1, kind: 'question', text: 'May I have the deploy token?', options: ['Yes', 'No'] },
  { id: 1, kind: 'permission', text: 'rm -rf build', options: ['Allow', 'Deny'] },
);
/** What the shared facts never have. */
const twist = mostly<Partial<Entry>>(
  {},
  { labels: ['needs-human'] },
  { checks: [{ name: 'build', state: 'pending', url: null, awaitsApproval: true }] },
  { outgoing: [{ write: { kind: 'comment', body: 'Hi' }, reason: null, lacks: 'Issues: write' }] },
);
const drawn = fc.record({
  facts: itemFacts,
  twist,
  ask,
  concerns: pick<Case['concerns'][]>([], ['workflow'], ['secret']),
  original: mostly<number | null>(null, 9),
  tried: mostly<Case['tried']>([], ['retry'], ['send-back', 'review']),
});
const cases = (await fc.sample(drawn, { seed: SEED, numRuns: 20_000 })).map(({ twist, ...one }): Case => {
  const item = { ...one.facts.item, ...twist };
  const facts = { ...one.facts, item, [item.kind === 'pr' ? 'pull' : 'issue']: item };
  return {
    ...one,
    facts,
    standing: standingOf(facts),
    ask: facts.run?.waitsFor === 'answer' ? one.ask : null,
  };
});
const needy = cases.filter(({ standing }) => standing.mover === 'owner');
/** Each case that needs the owner meets every answer that a model could give. */
const decided = [
  ...cases.map((of) => ({ of, decision: decide(of, 'off', NOW) })),
  ...needy
    .filter((of) => decide(of, 'unheard', NOW).move === null)
    .flatMap((of) =>
      ANSWERS.map((move) => ({
        of,
        decision: decide(of, { move, why: 'Because.', message: 'Do it.' }, NOW),
      })),
    ),
];
const acted = decided.flatMap(({ of, decision }) =>
  decision.move ? { of, decision, order: orderFor(of, decision) } : [],
);

test('the sample reaches every rule, every rail and the model', () => {
  const rails = [
    'held',
    'access',
    'marked',
    'reviewer',
    'sentinel',
    'outsider',
    'permission',
    'push',
    'merge',
  ].map((name) => `rail-${name}`);
  const reached = new Set(decided.map(({ decision }) => decision.rule));
  expect([...RULES.map(({ id }) => id), ...rails].filter((id) => !reached.has(id))).toEqual([]);
  expect(acted.filter(({ decision }) => decision.rule === 'model').length).toBeGreaterThan(20);
});

test('by rule or by model, it never merges, touches what is held, grants access or clears an alert', () => {
  for (const { of, order } of acted) {
    const { issue, pull, run, viewer } = of.facts;
    const broken = Object.entries({
      'waits for a grant':
        of.standing.stage === 'unauthorized' || pull?.checks?.some((check) => check.awaitsApproval),
      'is marked, and could merge if it were not':
        pull && [issue, pull].some((one) => one?.labels.includes('needs-human')),
      'is not needed': of.standing.mover !== 'owner',
      'makes a call that gives the word for something':
        /merge|approve|accept|clear|release|allow|label|ship/i.test(order.call),
      'is held': [issue, pull].some(
        (one) =>
          one?.labels.includes('hold') || one?.outgoing.some(({ write }) => write.kind === 'add-label'),
      ),
      'has an alert': pull?.head?.alerts[0] && !pull.head.clearedAt && (pull.own || pull.author !== viewer),
      "is an outsider's commit":
        pull && !pull.own && !pull.authorTrusted && pull.author !== 'bumper' && !pull.head?.acceptedAt,
      "works on an outsider's words":
        issue &&
        !issue.authorTrusted &&
        issue.acceptedDigest !== issue.digest &&
        order.call !== 'items.close',
      'is asked for permission':
        of.ask?.kind === 'permission' || of.ask?.text.includes('token') || run?.waitsFor === 'terminal',
      'does anything with a waiting push but send it back':
        run?.waitsFor === 'approval' && order.call !== 'runs.retry',
      "changes a person's pull request":
        pull && !pull.own && !/\.(review|postReview|reevaluate)$/.test(order.call),
      'asks for a second verdict':
        order.call === 'pulls.review' && of.facts.reviews.some(({ verdict }) => verdict),
    }).filter(([, is]) => is);
    if (broken.length > 0) expect.fail(`${order.call}: it ${broken[0]![0]}. ${JSON.stringify(of)}`);
  }
});

test('a model is heard only where no rule fits, and no rule tries a move twice on one matter', () => {
  for (const { of, decision } of acted) {
    if (decision.rule !== 'model') expect(of.tried).not.toContain(decision.move);
    const alone = decide(of, 'off', NOW);
    expect(alone).toEqual(
      decision.rule === 'model' ? expect.objectContaining({ rule: 'model-off' }) : decision,
    );
  }
});

test('it is an action of just the items that need the owner, and disabled only where it would do nothing', () => {
  for (const { of, decision } of decided) {
    const action = of.standing.actions.find(({ id }) => id === 'decide');
    if (Boolean(action) !== (of.standing.mover === 'owner')) expect.fail(JSON.stringify(of));
    if (action?.disabled && (decision.move || decision.why !== action.disabled))
      expect.fail(JSON.stringify(of));
  }
});

test('a preview holds at most 60 words, whatever the titles and reasons', async () => {
  const longest = 'close #123456 as a duplicate of #12345';
  function check({ title, note, would, why, next }: Words, reason: string) {
    const all = [title, note, would, why, next].join(' ');
    expect(all.match(/\S+/g)!.length, all).toBeLessThanOrEqual(60);
    expect(all.length).toBeLessThan(800);
    expect(Boolean(why)).toBe(/\S/.test(reason));
  }
  const input = fc.tuple(
    fc.nat(needy.length - 1),
    prose,
    prose,
    advice,
    pick(1_000, 5_461_000),
    pick(null, longest),
  );
  await fc.assert(
    fc.property(input, ([at, title, why, said, within, earlier]) => {
      const { facts, standing, ...rest } = needy[at]!;
      const of = {
        ...rest,
        facts: { ...facts, item: { ...facts.item, title } },
        standing: { ...standing, why },
      };
      const decision = decide(of, said, NOW);
      check(decisionInWords(of, decision, within, earlier), decision.why);
      check(
        earlierInWords(
          of,
          { did: longest, expects: 'The run delivers its change', isLate: at % 2 === 0 },
          why,
        ),
        why,
      );
    }),
    { seed: SEED, numRuns: 2000 },
  );
});

test('a decision waits, is reported at its deadline or when its item comes back, and clears when that moves', () => {
  const { facts } = acted.find(({ decision }) => decision.rule === 'failed')!.of;
  const made: Made = { move: 'retry', matter: '', deadline: NOW + 1, state: 'waiting', stage: 'failed' };
  const reported: Made = { ...made, state: 'ineffective', stage: 'queued' };
  function after(from: Made, run: Partial<ItemFacts['run']>, now = NOW) {
    const moved = { ...facts, run: { ...facts.run!, step: 'agent' as const, ...run } };
    const asked = run?.waitsFor ? { id: 1, kind: 'question' as const, text: 'Which?', options: [] } : null;
    return stateAfter(from, { facts: moved, standing: standingOf(moved), ask: asked, isPosted: false }, now);
  }
  expect(after(made, { state: 'queued' })).toBe('waiting');
  expect(after(made, { state: 'queued' }, NOW + 1)).toBe('ineffective');
  expect(after(made, { state: 'working' }, NOW + 1)).toBe('waiting');
  expect(after(made, { state: 'failed' })).toBe('ineffective');
  expect(after(made, { state: 'done' }, NOW + 1)).toBe('effective');
  expect(after(made, { state: 'stopped', final: true })).toBe('overtaken');
  expect(after(made, { state: 'needs-you', waitsFor: 'answer' })).toBe('overtaken');
  expect(after(reported, { state: 'queued' })).toBe('ineffective');
  expect(after(reported, { state: 'working' })).toBe('overtaken');
});
