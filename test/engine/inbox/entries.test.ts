import { afterAll, expect, test } from 'vitest';
import { awayReport } from '../../../engine/inbox/away.ts';
import { createEntryReader } from '../../../engine/inbox/entries.ts';
import { updateEntry } from '../../../engine/inbox/incidents.ts';
import { keepInbox } from '../../../engine/inbox/keeper.ts';
import { countInbox } from '../../../engine/ledger/inbox.ts';
import type { Ledger } from '../../../engine/ledger/ledger.ts';
import type { Need } from '../../../engine/policy/inbox-entry.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { openBooks } from '../cost/books.ts';
import { DAY, openLedger, PULL } from '../projects/ledger.ts';

afterAll(removeTemporaryFolders);

const OUTSIDER = { trusted: false };
const waiting = (ledger: Ledger) =>
  createEntryReader(ledger, () => [])({ shelf: 'waiting', offset: 0, limit: 100 }).rows;
const need = (cause: string): Need => ({
  id: 'one',
  kind: 'login',
  cause,
  title: 'Sign in',
  why: cause,
  destination: { section: 'agents' },
});

test('what holds up the most comes first, then the kind, then the oldest', async () => {
  await using desk = openLedger();
  const { ledger, save, clock } = desk;
  for (const number of [1, 2, 3]) {
    save(number, {}, OUTSIDER);
    clock.now += 1000;
  }
  save(4, { body: 'Depends on #3' });
  save(5, { body: 'Depends on #3' });
  save(6, { body: 'Depends on #2', state: 'closed' });
  const close = keepInbox(ledger, { 'sign-in': { tables: [], find: () => [need('refused')] } });
  await expect
    .poll(() => waiting(ledger).map(({ title, unblocks }) => [title, unblocks]))
    .toEqual([
      ['Triage: acme/api#3', 2],
      ['Sign in', 0],
      ['Triage: acme/api#1', 0],
      ['Triage: acme/api#2', 0],
    ]);
  close();

  save(3, { state: 'closed' }, OUTSIDER);
  save(1, { labels: ['hold'] }, OUTSIDER);
  expect(waiting(ledger).map(({ title }) => title)).toEqual(['Sign in', 'Triage: acme/api#2']);
});

test('a snooze outlasts a restart and rewording, and ends at its time or with news', async () => {
  await using desk = openLedger();
  const { ledger, clock } = desk;
  async function restartWith(found: Need[] | null) {
    const asked = Promise.withResolvers<void>();
    const close = keepInbox(ledger, { 'sign-in': { tables: [], find: () => (asked.resolve(), found) } });
    await asked.promise;
    close();
    const { waiting, snoozed } = countInbox(ledger.store);
    return { waiting, snoozed };
  }
  await restartWith([need('first')]);
  const { id } = waiting(ledger)[0]!;
  const snooze = () => updateEntry(ledger, id, { snoozedUntil: clock.now + DAY });

  snooze();
  expect(await restartWith(null)).toEqual({ waiting: 0, snoozed: 1 });
  expect(await restartWith([{ ...need('first'), why: 'Other words' }])).toEqual({ waiting: 0, snoozed: 1 });
  expect(await restartWith([need('second')])).toEqual({ waiting: 1, snoozed: 0 });
  snooze();
  clock.now += DAY;
  expect(await restartWith([need('second')])).toEqual({ waiting: 1, snoozed: 0 });
  expect(await restartWith([])).toEqual({ waiting: 0, snoozed: 0 });
});

test('the report of an absence has the merges made during it', async () => {
  await using desk = openLedger();
  const { ledger, save, clock } = desk;
  save(1, { pull: PULL, state: 'merged', title: 'Before' });
  save(2, { pull: PULL, title: 'During' });
  save(3, { pull: PULL });
  const since = (clock.now += DAY);
  clock.now += DAY;
  save(1, { pull: PULL, state: 'merged', title: 'Before, and edited since' });
  save(2, { pull: PULL, state: 'merged', title: 'During' });
  save(3, { pull: PULL, state: 'closed' });
  expect(awayReport(ledger, since).merged).toEqual({
    total: 1,
    latest: [{ ref: 'acme/api#2', title: 'During' }],
  });
});

test('the cost of an absence starts at its minute, and what has no price is not free', async () => {
  await using books = openBooks();
  const { ledger, clock, run, use } = books;
  const id = run();
  const since = clock.now + 20 * 60_000;
  for (const cost of [1, 2, null, 8, null]) {
    clock.now += 19 * 60_000;
    use(id, { cost });
  }
  expect(awayReport(ledger, since).spent).toEqual({
    used: { tokens: 440, dollars: 10 },
    unpricedTokens: 220,
  });
});
