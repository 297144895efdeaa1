import { costSubject } from '../../../engine/cost/subject.ts';
import { repoNamed } from '../../../engine/ledger/lookup.ts';
import { insertRun } from '../../../engine/ledger/run-records.ts';
import { recordUsage } from '../../../engine/ledger/usage-records.ts';
import { items } from '../../../engine/store/tables/items.ts';
import { dispatchCall } from '../../../engine/views/dispatch.ts';
import { eq } from 'drizzle-orm';
import { openLedger, PULL } from '../projects/ledger.ts';

/** A real ledger with the cost calls, and short ways to give it a past. */
export function openBooks() {
  const opened = openLedger();
  const { ledger, clock, save } = opened;
  const subject = costSubject(ledger);
  let serial = 1000;

  function run(fields = {}, issue = null, repo = 'acme/api') {
    const ended = { state: 'done', step: 'finished', turns: 1, endedAt: clock.now };
    const usual = {
      repoId: repoNamed(ledger, repo).id,
      role: 'scanner',
      backend: 'claude',
      authority: 'owner',
    };
    return insertRun(ledger, { ...usual, ...ended, ...fields }, issue);
  }
  function use(runId, fields = {}) {
    const request = { model: 'big', input: 100, output: 10, cacheRead: 0, cacheWrite: 0, cost: 1 };
    recordUsage(ledger, { runId, key: `${serial++}`, backend: 'claude', ...request, ...fields });
  }
  function pull(runId, state) {
    const { id } = save(serial++, { pull: PULL, state });
    ledger.store.write(() => ledger.db.update(items).set({ runId }).where(eq(items.id, id)).run());
  }
  /** So many runs by a model, each with a pull request in that state, or with none. */
  function history(count, model, state, fields = {}) {
    ledger.store.write(() => {
      for (let made = 0; made < count; made++) {
        const id = run(fields);
        if (model) use(id, { model });
        if (state) pull(id, state);
      }
    });
  }
  const call = (name, input = {}) => dispatchCall(subject.calls, name, input);
  return { ...opened, views: subject.views, run, use, pull, history, call };
}
