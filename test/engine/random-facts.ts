import * as fc from 'fast-check';
import { stringify } from 'yaml';
import { parseSettings } from '../../engine/config/parse-settings.ts';
import type { Write } from '../../engine/contract/intents.ts';
import type { Entry, HeadFacts, ItemFacts, ReviewFacts, RunFacts } from '../../engine/policy/facts.ts';
import { isLive } from '../../engine/policy/obstacles.ts';
import { workRulesOf } from '../../engine/policy/work-rules.ts';

export const NOW = 1_000_000_000;
export const pick = fc.constantFrom;
/** Mostly the first, so that enough cases get past every check. */
export const mostly = <Value>(usual: Value, ...rare: Value[]) =>
  pick(...Array<Value>(rare.length * 5).fill(usual), ...rare);

const WAITING_WORKFLOW = { name: 'CI', state: 'pending', url: null, awaitsApproval: true };

const head = fc.record({
  at: mostly(0, NOW - 1),
  originAt: mostly(0, NOW - 1),
  origin: mostly('a', 'b'),
  updates: pick(0),
  alerts: mostly<HeadFacts['alerts']>(
    [],
    [{ rule: 'test_removal', path: 'a.test.js', line: null, detail: 'Gone.' }],
  ),
  isBump: fc.boolean(),
  paths: pick(['src/a.js'], ['billing/a.js']),
  acceptedAt: pick(null, 1),
  clearedAt: pick(null, 1),
  approvedAt: pick(null, null, 1),
  rejectedAt: mostly(null, 1),
  testedOnto: mostly<string | null>('tree', null, 'older'),
  heldBack: mostly<HeadFacts['heldBack']>(
    null,
    ...(['conflict', 'fails', 'base', 'duplicate'] as const).map((cause) => ({
      cause,
      why: 'Held back.',
      onto: 'tree',
    })),
  ),
  sentBack: mostly<string[]>([], ['review', 'conflict', 'checks']),
  expects: mostly<string[]>([], ['build']),
});

function entry(kind: 'issue' | 'pr'): fc.Arbitrary<Entry> {
  const number = kind === 'issue' ? 1 : 2;
  const check = fc.record({
    name: pick('build'),
    state: mostly('passed', 'skipped', 'pending', 'failed'),
    url: pick(null),
  });
  const pull = fc.record({
    headSha: mostly('a', 'b'),
    headRef: pick('topic'),
    baseRef: mostly('main', 'release'),
    fromFork: fc.boolean(),
    draft: mostly(false, true),
    mergeable: pick(true, false, null),
    review: mostly(undefined, 'approved', 'required', 'changes-requested'),
    behind: mostly(undefined, true),
    mayBeChecking: mostly(undefined, true),
  });
  const outgoing = mostly<Write[]>(
    [],
    [{ kind: 'close' }],
    [{ kind: 'add-label', label: 'hold' }],
    [{ kind: 'remove-label', label: 'hold' }],
  );
  return fc
    .record({
      ...{ id: pick(number), ref: pick(`a/b#${number}`), number: pick(number), kind: pick(kind) },
      state: kind === 'pr' ? mostly('open', 'closed', 'merged') : mostly('open', 'closed'),
      title: pick('A title'),
      author: pick('someone', 'me', 'bumper'),
      authorKind: pick('person', 'bot', 'skep'),
      assignees: mostly<string[]>([], ['me'], ['other']),
      rules: mostly(
        null,
        { requiredChecks: ['build'], requiredApprovals: 0, strict: false },
        { requiredChecks: [], requiredApprovals: 1, strict: true },
      ),
      createdAt: pick(0),
      updatedAt: pick(0),
      pinned: mostly(false, true),
      keptBack: mostly(false, true),
      levelHold: pick(false),
      declined: kind === 'issue' ? mostly(false, true) : pick(false),
      humanNote: pick(null),
      labels: mostly<string[]>(['bug'], ['hold'], ['Question'], ['wontfix'], ['Needs-Human']),
      authorTrusted: fc.boolean(),
      digest: pick('new'),
      acceptedDigest: pick(null, 'old', 'new'),
      own: fc.boolean(),
      pull: kind === 'pr' ? pull : pick(null),
      checks: fc.option(
        fc.array(
          fc.oneof({ arbitrary: check, weight: 15 }, { arbitrary: pick(WAITING_WORKFLOW), weight: 1 }),
          { maxLength: 2 },
        ),
      ),
      unmergeableSince: mostly<number | null>(null, NOW - 1, NOW - 60_000),
      trialMerge: mostly<Entry['trialMerge']>(
        null,
        ...[true, false].map((conflicts) => ({
          since: NOW - 60_000,
          baseRef: 'main',
          conflicts,
          at: NOW - 1,
        })),
      ),
      outgoing: fc
        .tuple(outgoing, pick(null, null, 'the repo scope'))
        .map(([writes, lacks]) => writes.map((write) => ({ write, reason: null, lacks }))),
      mergeFailure: mostly(null, 'The forge said no.'),
      mayBeApproved: fc.constant(false),
      trouble: mostly<Entry['trouble']>(null, { todo: 'review', why: 'It cannot start.' }),
      selfAccepted: mostly(false, true),
      opinions: mostly<Entry['opinions']>(
        [],
        [{ id: '1', author: 'peer', verdict: 'changes-requested', sha: 'a', asks: true }],
      ),
      head: kind === 'pr' ? fc.option(head, { freq: 10 }) : pick(null),
    })
    .map((one) => ({
      ...one,
      head: one.head && { ...one.head, sha: one.pull?.headSha },
    })) as fc.Arbitrary<Entry>;
}

export const run = fc
  .record({
    id: pick('run'),
    role: pick('scanner', 'quality', 'guide', 'mine'),
    authority: pick('owner', 'level'),
    endedAt: pick(0, NOW - 1),
    final: mostly(false, true),
    state: pick('queued', 'working', 'needs-you', 'done', 'failed', 'stopped'),
    step: pick('prepare', 'agent', 'verify', 'push', 'open'),
    waitsFor: pick('terminal', 'answer', 'approval'),
    why: pick('Because.'),
    anyway: pick(false),
    baseBranch: pick('main'),
    intentId: pick(null, 1),
    pushedSha: pick(null, 'a'),
    approvedSha: pick(null, 'a', 'b'),
    workspace: pick('none', 'present', 'kept'),
    repairs: mostly(0, 6),
    repairedSha: pick(null),
    feedbackHeard: pick<string[]>([], ['1']),
  })
  .map((facts): RunFacts => ({ ...facts, waitsFor: facts.state === 'needs-you' ? facts.waitsFor : null }));

const review = fc
  .record({
    run,
    perspective: pick('whole'),
    verdict: pick('approve', 'approve', 'changes', 'human', 'reject'),
  })
  .map((one): ReviewFacts => ({
    ...one,
    run: {
      ...one.run,
      step: 'agent',
      waitsFor: one.run.waitsFor && 'answer',
      endedAt: isLive(one.run.state) ? null : 1,
    },
    verdict: one.run.state === 'done' ? one.verdict : null,
  }));

export function rulesAt(
  level: number,
  { verify = 'make', more = '' }: { verify?: string | null; more?: string } = {},
) {
  const forges = { hub: { kind: 'github', auth: 'gh' } };
  const repos = [{ name: 'a/b', forge: 'hub', verify, sentinel: { bots: ['bumper'] } }];
  return workRulesOf(parseSettings(`${stringify({ level, forges, repos })}${more}`), 'a/b');
}

export const itemFacts: fc.Arbitrary<ItemFacts> = fc
  .record({
    issue: entry('issue'),
    pull: entry('pr'),
    shape: pick('issue', 'issue with pull', 'pull with issue', 'pull'),
    run: fc.option(run),
    verified: pick(null, 'passed', 'failed', 'skipped'),
    rivals: mostly<ItemFacts['rivals']>([], [{ number: 3, trusted: true }], [{ number: 3, trusted: false }]),
    failures: pick(0, 1, 3),
    work: pick(...[2, 3, 5, 6].map((level) => rulesAt(level))),
    reviews: fc.array(review, { maxLength: 2 }),
    base: pick(
      { tree: 'tree', failing: [], hasChecks: false, stopped: null },
      { tree: 'tree', failing: ['build'], hasChecks: true, stopped: null },
      { tree: 'tree', failing: [], hasChecks: true, stopped: 'It is red.' },
      null,
    ),
    defaultBranch: pick('main'),
    viewer: pick('me'),
    blockers: mostly<ItemFacts['blockers']>([], [{ name: '#4', unknown: false }]),
    cycle: pick(null),
    children: mostly({ total: 0, open: 0 }, { total: 2, open: 1 }, { total: 2, open: 0 }),
  })
  .map(({ shape, issue, pull, ...rest }) => {
    if (shape === 'issue') return { ...rest, item: issue, issue, pull: null, reviews: [] };
    if (shape === 'pull')
      return { ...rest, item: pull, issue: null, pull, rivals: [], run: pull.own ? rest.run : null };
    const own: Entry = { ...pull, own: true, ...(shape === 'issue with pull' && { state: 'open' }) };
    return { ...rest, item: shape === 'issue with pull' ? issue : own, issue, pull: own };
  });
