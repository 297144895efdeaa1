import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Write } from '../../engine/contract/intents.ts';
import {
  callsItselfEpic,
  childrenIn,
  closedIssues,
  dependenciesIn,
  parseItemRef,
  withoutClosing,
} from '../../engine/contract/references.ts';
import { derive } from '../../engine/policy/derive.ts';
import type { Entry, ItemFacts } from '../../engine/policy/facts.ts';
import { judge, MERGE_EXPIRY_MS, type Request } from '../../engine/policy/gate.ts';
import { isHoldLabel } from '../../engine/policy/holds.ts';
import { itemFacts, mostly, NOW, pick, run } from './random-facts.ts';

const SEEDED = { seed: 20270102, numRuns: 5000 };

const isHeld = ({ issue, pull }: ItemFacts) =>
  [issue, pull].some(
    (one) => one?.labels.includes('hold') || one?.outgoing.some(({ write }) => write.kind === 'add-label'),
  );
const isReadable = (issue: Entry) => issue.authorTrusted || issue.acceptedDigest === issue.digest;
const MERGE: Write = { kind: 'merge', headSha: 'a', baseRef: 'main' };
const click = (write: Write): Request => ({ write, actor: 'owner', authority: 'owner', createdAt: NOW });

test("when the move is the owner's, the row has a button that works and a reason", async () => {
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      const { standing } = derive(facts, NOW);
      expect(standing.why).not.toBe('');
      expect(standing.band === 'needs-you').toBe(standing.mover === 'owner');
      expect(standing.pile === null).toBe(facts.item.state !== 'open');
      expect(standing.pile === 'outside').toBe(standing.outside !== null);
      if (standing.mover !== 'owner') return;
      expect(standing.actions.find(({ id }) => id === standing.lead)).toMatchObject({ disabled: null });
    }),
    SEEDED,
  );
});

/** These only show an item or put it off, and any item can be closed, so none of them counts as a way on. */
const NO_WAY_ON =
  /^(diff|hold|needs-human|pin|unpin|withdraw|stop|reevaluate|close.*|decline|duplicate|supersede)$/;

test("when the move is the owner's, an action can move it on, and every other says why it cannot", async () => {
  const stages = new Set<string>();
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      const { actions, mover, lead, stage } = derive(facts, NOW).standing;
      expect(new Set(actions.map(({ id }) => id)).size).toBe(actions.length);
      for (const { disabled } of actions) if (disabled !== null) expect(disabled).toMatch(/^[#\w].{8,}[.]$/);
      if (mover !== 'owner') return;
      stages.add(stage);
      const enabled = actions.filter(({ disabled }) => disabled === null).map(({ id }) => id);
      const isWayOn = (id: string) => !NO_WAY_ON.test(id) || (id === lead && id !== 'diff');
      const canTryAgain = facts.pull?.trouble && enabled.includes('reevaluate');
      // What only the forge can mend, such as a review that its rules ask for, is said on Merge.
      const saysWhy =
        actions.some(({ id, disabled }) => id === 'merge' && disabled) && enabled.includes('diff');
      expect(enabled.some(isWayOn) || canTryAgain || (saysWhy && !facts.pull?.own)).toBe(true);
    }),
    SEEDED,
  );
  expect([...stages]).toEqual(
    expect.arrayContaining([
      'triage',
      'failed',
      'needs-you',
      'unauthorized',
      'checking',
      'sentinel',
      'ready',
    ]),
  );
});

test('what is marked needs-human is neither taken nor merged unasked, and waiting workflows never run unasked', async () => {
  const workflows: Write = { kind: 'approve-workflows', headSha: 'a' };
  const seen = { marked: 0, allowed: 0 };
  await fc.assert(
    fc.property(itemFacts, pick('owner', 'level'), (item, authority) => {
      const verdict = (request: Request) =>
        judge(request, { now: NOW, level: 6, approvals: [], paused: false, item, run: null }).outcome;
      for (const actor of ['skep', 'agent'] as const)
        expect(verdict({ ...click(workflows), actor, authority })).toBe('refuse');
      if (verdict(click(workflows)) === 'allow') {
        seen.allowed += 1;
        const { head, state } = item.pull!;
        expect([head?.sha, state, isHeld(item)]).toEqual(['a', 'open', false]);
        if (head!.alerts.length > 0 && item.pull!.author !== 'me') expect(head!.clearedAt).not.toBeNull();
      }
      if (![item.issue, item.pull].some((one) => one?.labels.includes('Needs-Human'))) return;
      seen.marked += 1;
      expect(derive(item, NOW)).toMatchObject({ lane: null, todo: null });
      expect(verdict({ ...click(MERGE), actor: 'skep', authority })).toBe('refuse');
    }),
    { ...SEEDED, numRuns: 2000 },
  );
  expect(Math.min(seen.marked, seen.allowed)).toBeGreaterThan(20);
});

test('Fix is offered only for an open, unheld, uncovered issue that agents may read', async () => {
  let offered = 0;
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      if (!derive(facts, NOW).standing.actions.some(({ id, disabled }) => id === 'fix' && !disabled)) return;
      offered += 1;
      expect(facts).toMatchObject({
        item: { kind: 'issue', state: 'open' },
        pull: null,
        rivals: [],
        blockers: [],
      });
      expect(facts.item.labels).toEqual([expect.toBeOneOf(['bug', 'Needs-Human'])]);
      expect(facts.item.assignees).not.toContain('other');
      expect([isHeld(facts), isReadable(facts.item)]).toEqual([false, true]);
    }),
    SEEDED,
  );
  expect(offered).toBeGreaterThan(20);
});

test('a merge passes only for the commit that was shown, with nothing against it; and then its button is on', async () => {
  let allowed = 0;
  await fc.assert(
    fc.property(itemFacts, fc.boolean(), (item, paused) => {
      const { outcome } = judge(click(MERGE), { now: NOW, level: 1, approvals: [], paused, item, run: null });
      const button = derive(item, NOW).standing.actions.find(({ id }) => id === 'merge');
      if (
        button?.disabled === null &&
        item.pull?.pull?.headSha === 'a' &&
        item.pull.pull.baseRef === 'main' &&
        // The click has the sentinel read it first.
        item.pull.head
      ) {
        expect(outcome).toBe('allow');
      }
      expect(outcome).not.toBe('wait');
      if (outcome !== 'allow') return;
      allowed += 1;
      expect(item.pull).toMatchObject({
        state: 'open',
        pull: { headSha: 'a', baseRef: 'main', draft: false },
      });
      expect(item.pull!.checks!.filter(({ state }) => state === 'pending' || state === 'failed')).toEqual([]);
      expect([isHeld(item), item.issue?.state ?? 'open']).toEqual([false, 'open']);
      const { rules, checks, pull } = item.pull!;
      expect(checks!.map(({ name }) => name)).toEqual(expect.arrayContaining(rules?.requiredChecks ?? []));
      if (rules?.requiredApprovals) expect(pull!.review).toBe('approved');
      const later = { now: NOW + MERGE_EXPIRY_MS + 1, level: 6, approvals: [], paused, item, run: null };
      expect(judge(click(MERGE), later).outcome).toBe('refuse');
      for (const level of [1, 2, 3, 4, 5]) {
        const unasked = { ...click(MERGE), actor: 'skep', authority: 'level' } as const;
        expect(
          judge(unasked, { now: NOW, level, approvals: [], paused: false, item, run: null }).outcome,
        ).toBe('refuse');
      }
    }),
    SEEDED,
  );
  expect(allowed).toBeGreaterThan(20);
});

test('a push with concerns needs approval of that very commit, and never comes from an agent', async () => {
  const write: Write = {
    kind: 'push',
    branch: 'topic',
    sha: 'a',
    concerns: [{ kind: 'secret', path: null, detail: '' }],
  };
  let allowed = 0;
  await fc.assert(
    fc.property(
      fc.option(itemFacts),
      run,
      pick('skep', 'agent'),
      mostly(false, true),
      (item, asking, actor, paused) => {
        if (
          judge({ ...click(write), actor }, { now: NOW, level: 2, approvals: [], paused, item, run: asking })
            .outcome !== 'allow'
        )
          return;
        allowed += 1;
        expect([actor, paused, asking.approvedSha]).toEqual(['skep', false, 'a']);
        expect(['queued', 'working', 'needs-you']).toContain(asking.state);
        if (item?.issue)
          expect([isHeld(item), isReadable(item.issue), item.rivals]).toEqual([false, true, []]);
      },
    ),
    SEEDED,
  );
  expect(allowed).toBeGreaterThan(20);
});

test('holds are whole labels in any case', () => {
  expect(['hold', 'HOLD', 'On-Hold', 'hold/security', 'do-not-merge/wip'].every(isHoldLabel)).toBe(true);
  expect(['threshold', 'holding', 'placeholder', 'household'].some(isHoldLabel)).toBe(false);
});

test('closing keywords are found for this repository, and can be disarmed', async () => {
  const text =
    'Fixes #1, closes: Acme/API#2, resolves other/repo#3, prefix #4, fixed https://git.test/acme/api/issues/5';
  expect(closedIssues(text, 'acme/api')).toEqual([1, 2, 5]);
  const word = pick('fix', 'Fixes', 'closed', 'resolve', ':', ' ', '\n', '#', '#7', 'acme/api', '-');
  await fc.assert(
    fc.property(
      fc.array(word),
      (words) => void expect(closedIssues(withoutClosing(words.join('')), 'acme/api')).toEqual([]),
    ),
    SEEDED,
  );
});

test('an item is named by its reference or its address', () => {
  for (const text of [' acme/api#12 ', 'https://git.test/sub/acme/api/issues/12#issuecomment-3']) {
    expect(parseItemRef(text)).toEqual({ repo: 'acme/api', number: 12 });
  }
  expect(() => parseItemRef('api 12')).toThrow('Write it like acme/api#12');
});

test.each([
  ['Depends on #1', ['a/b#1']],
  ['**Blocked by:** #1, #2 and Other/Repo#3. See #4.', ['a/b#1', 'a/b#2', 'other/repo#3']],
  ['depends on https://git.test/a/b/issues/5', ['a/b#5']],
  ['## Dependencies\r\n- #1\r\n- [ ] #2\r\n\r\n## Notes\r\n#3', ['a/b#1', 'a/b#2']],
  [
    '<!-- Depends on #1 -->\n```\nblocked by #2\n```\nNo longer blocked by #3. It depends on the weather, #4.',
    [],
  ],
])('the dependencies in %j are %j', (body, wanted) => {
  expect(dependenciesIn(body, 'a/b').map(({ repo, number }) => `${repo}#${number}`)).toEqual(wanted);
});

test("an epic's children are the first reference of each line of its list", () => {
  const body =
    'See #9.\n- [x] #1\n- [ ] Store #2 (depends on #1, like #8)\n1. x/y#3\n* a/b#4\n## Dependencies\n- #7';
  expect(childrenIn(body, 'A/b').map(({ number }) => number)).toEqual([1, 2, 4]);
  expect([callsItselfEpic('[Epic] Billing', []), callsItselfEpic('Billing', ['Type: Epic'])]).toEqual([
    true,
    true,
  ]);
  expect(callsItselfEpic('Tracking pixel is broken', ['bug'])).toBe(false);
});

test('an issue is in a lane only if Fix is offered too, and never after the owner has turned its work down', async () => {
  let queued = 0;
  await fc.assert(
    fc.property(itemFacts, (facts) => {
      const { lane, standing } = derive(facts, NOW);
      if (lane === null) return;
      queued++;
      const isUnparked = facts.run?.state === 'failed' && facts.failures === 0;
      const isTurnedDown = Boolean(facts.run?.final) && !isUnparked;
      expect(standing.actions.find(({ id }) => id === 'fix')).toMatchObject({ disabled: null });
      expect([facts.work.level, facts.item.keptBack || facts.item.declined, isTurnedDown]).toEqual([
        expect.toBeOneOf([5, 6]),
        false,
        false,
      ]);
      expect(facts.run?.state).not.toBe('done');
    }),
    SEEDED,
  );
  expect(queued).toBeGreaterThan(10);
});

test('unasked, a role writes only what its level gives it', () => {
  const writes: Record<string, Write> = {
    comment: { kind: 'comment', body: 'x' },
    issue: { kind: 'open-issue', title: 'x', body: 'x' },
    push: { kind: 'push', branch: 'b', sha: 'a', concerns: [] },
  };
  const allowed = (role: string, level: number) =>
    Object.keys(writes)
      .filter((name) => {
        const asking = { ...fc.sample(run, { seed: 1 })[0]!, role, state: 'working' as const };
        const request = {
          write: writes[name]!,
          actor: name === 'push' ? 'skep' : 'agent',
          authority: 'level',
          createdAt: NOW,
        } as const;
        return (
          judge(request, { now: NOW, level, approvals: [], paused: false, item: null, run: asking })
            .outcome === 'allow'
        );
      })
      .join(' ');
  const atEachLevel = (role: string) => [1, 2, 3, 4, 5, 6].map((level) => allowed(role, level));
  const all = 'comment issue push';
  expect(atEachLevel('scanner')).toEqual(['', '', '', 'comment issue', all, all]);
  expect(atEachLevel('quality')).toEqual(['', '', all, all, all, all]);
  expect(atEachLevel('reviewer')).toEqual(['', '', 'comment', 'comment', 'comment', 'comment']);
  expect(atEachLevel('mine').join('')).toBe('');
});
