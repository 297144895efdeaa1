import { setImmediate } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { countBy, sum } from 'es-toolkit';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { activityViews } from '../../../engine/activity/subject.ts';
import { views } from '../../../engine/contract/index.ts';
import { OPEN_BANDS } from '../../../engine/contract/stages.ts';
import { holdsView } from '../../../engine/governor/hold-list.ts';
import { readSummary } from '../../../engine/health/summary.ts';
import { createEntryReader } from '../../../engine/inbox/entries.ts';
import { updateEntry } from '../../../engine/inbox/incidents.ts';
import { keepInbox } from '../../../engine/inbox/keeper.ts';
import { redBranches } from '../../../engine/inbox/sources/branches.ts';
import { failedTasks, waitingTasks } from '../../../engine/inbox/sources/runs.ts';
import { openItemRows } from '../../../engine/items/item-rows.ts';
import { createQueueReader } from '../../../engine/ledger/governor-queue.ts';
import { findItem, findRepo, repoNamed } from '../../../engine/ledger/lookup.ts';
import { chosenRepos, totalsOf } from '../../../engine/overview/totals.ts';
import { runRows } from '../../../engine/runs/run-rows.ts';
import { items } from '../../../engine/store/tables/items.ts';
import { repos } from '../../../engine/store/tables/repos.ts';
import { trayModel } from '../../../main/tray-model.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { openBooks } from '../cost/books.ts';
import { PULL } from '../projects/ledger.ts';

afterAll(removeTemporaryFolders);

const number = fc.integer({ min: 1, max: 6 });
const repo = fc.constantFrom('acme/api', 'acme/api', 'acme/web');
const state = fc.constantFrom('open', 'open', 'open', 'closed');
const labels = fc.subarray(['hold', 'exempt', 'needs-human', 'blocked'], { maxLength: 1 });
const ending = fc.constantFrom(
  { state: 'failed' },
  { state: 'working', step: 'agent', endedAt: null },
  { state: 'needs-you', step: 'agent', waitsFor: 'answer', endedAt: null },
  { state: 'needs-you', step: 'push', waitsFor: 'approval', endedAt: null },
);
const body = fc.constantFrom('', 'Depends on #1', 'Fixes #2');
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      is: fc.constant('issue'),
      repo,
      number,
      state,
      labels,
      body,
      trusted: fc.boolean(),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      is: fc.constant('pull'),
      repo,
      number,
      state,
      labels,
      body,
      trusted: fc.boolean(),
    }),
  },
  { weight: 3, arbitrary: fc.record({ is: fc.constant('run'), repo, number, ending }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('delivery'), repo, number }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('snooze'), number }) },
  {
    weight: 1,
    arbitrary: fc.record({
      is: fc.constant('repo'),
      repo,
      active: fc.boolean(),
      failing: fc.subarray(['unit']),
    }),
  },
);

test('every screen agrees on every count, and each entry offers something or says why not', async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 30 }), async (steps) => {
      await using books = openBooks();
      const { ledger, clock, save } = books;
      const { db, store } = ledger;
      const ids = Object.fromEntries(
        ['acme/api', 'acme/web'].map((name) => [name, repoNamed(ledger, name).id]),
      );
      const close = keepInbox(ledger, {
        task: waitingTasks(ledger),
        failed: failedTasks(ledger),
        red: redBranches(ledger),
      });
      const readRuns = (where) => runRows({ ledger, backends: { labelOf: String } }, where);
      const read = createEntryReader(ledger, readRuns);
      const shelf = (name) => read({ shelf: name, offset: 0, limit: 500 });
      const { activity } = activityViews(ledger, { tables: [], read: () => ({ rows: [] }) });
      const readQueue = createQueueReader(ledger);
      const taken = new Set();

      function runOn({ repo, number }, fields) {
        const issue = findItem(ledger, ids[repo], number) ?? null;
        if (issue && taken.has(issue.id)) return null;
        taken.add(issue?.id);
        return books.run({ title: 'A task', ...fields }, issue, repo);
      }
      const STEPS = {
        issue: ({ repo, number, trusted, is: _, ...fields }) => save(number, fields, { repo, trusted }),
        pull({ repo, number, trusted, is: _, ...fields }) {
          const { id } = save(number + 10, { ...fields, pull: PULL }, { repo, trusted });
          db.update(items).set({ checks: [] }).where(eq(items.id, id)).run();
        },
        run: (made) => runOn(made, made.ending),
        delivery(made) {
          const runId = runOn(made, {});
          const { id } = save(made.number + 20, { pull: PULL }, made);
          db.update(items).set({ checks: [] }).where(eq(items.id, id)).run();
          if (runId) db.update(items).set({ runId }).where(eq(items.id, id)).run();
        },
        snooze({ number }) {
          const entry = shelf('waiting').rows[number - 1];
          if (entry) updateEntry(ledger, entry.id, { snoozedUntil: clock.now + 60_000 });
        },
        repo: ({ repo, active, failing }) =>
          db
            .update(repos)
            .set({ active, failing, defaultBranch: 'main' })
            .where(eq(repos.id, ids[repo]))
            .run(),
      };

      try {
        for (const made of steps) {
          if ('repo' in made && made.is !== 'repo' && !findRepo(ledger, made.repo)) continue;
          clock.now += 1000;
          store.write(() => STEPS[made.is](made));
          await setImmediate();

          const summary = readSummary(ledger);
          const listed = openItemRows(ledger);
          const overview = totalsOf(
            ledger,
            chosenRepos(ledger).map(({ id }) => id),
          );
          const rows = activity.read(views.activity.params.parse({ limit: 500 })).rows;
          const [waiting, snoozed] = [shelf('waiting'), shelf('snoozed')];
          const entries = [...waiting.rows, ...snoozed.rows];

          // Overview and `skep items` count items. The rest count rows, which an issue and its pull request share.
          const shown = new Set(
            rows.flatMap(({ ref, pull, closes }) => [
              ref,
              pull?.ref ?? ref,
              ...closes.map((issue) => issue.ref),
            ]),
          );
          expect([...shown].sort()).toEqual(listed.map(({ ref }) => ref).sort());
          // No shared row hides what needs the owner.
          for (const { ref, band } of listed.filter(({ band }) => band === 'needs-you'))
            expect(rows.find((row) => row.ref === ref || row.pull?.ref === ref)?.band).toBe(band);
          for (const band of OPEN_BANDS) {
            expect(overview.issue.bands[band] + overview.pr.bands[band]).toBe(
              countBy(listed, (item) => item.band)[band] ?? 0,
            );
            expect(summary.items[band]).toBe(countBy(rows, (row) => row.band)[band] ?? 0);
          }
          expect(readQueue().actionable).toBe(overview.issue.piles.actionable + overview.pr.piles.actionable);
          expect(holdsView(ledger).holds.read({}).meta.person.total).toBe(summary.items.held);

          const yours = rows.filter(({ band }) => band === 'needs-you').map(({ ref }) => ref);
          expect(entries.flatMap(({ item }) => item?.ref ?? []).sort()).toEqual(yours.sort());
          expect(summary.inbox).toMatchObject({
            items: yours.length,
            waiting: waiting.rows.length,
            snoozed: snoozed.rows.length,
          });
          expect(sum(Object.values(summary.inbox.kinds))).toBe(waiting.meta.total);
          const working = { rows: [], meta: { total: 0 } };
          expect(trayModel({ summary, inbox: waiting, working, missed: [] }).needsYou).toBe(
            waiting.rows.length,
          );

          for (const entry of entries) {
            const actions = [entry, entry.item, entry.run].flatMap((one) => one?.actions ?? []);
            expect(actions.some(({ disabled }) => disabled === null)).toBe(true);
            for (const { disabled } of actions) expect(disabled ?? 'Enabled.').toMatch(/^[A-Z#a-z].*\.$/);
            seen.add(entry.kind);
          }
          if (rows.length < listed.length) seen.add('shared row');
        }
      } finally {
        close();
      }
    }),
    { seed: 7, numRuns: 10, endOnFailure: true },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(['triage', 'question', 'approval', 'stuck', 'incident', 'merge', 'shared row']),
  );
});
