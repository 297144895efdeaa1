import { and, eq } from 'drizzle-orm';
import { truncate } from 'es-toolkit/compat';
import { maskSecrets } from '../config/mask.ts';
import { SkepError } from '../contract/errors.ts';
import type { InboxActionId } from '../contract/inbox.ts';
import type { Action } from '../contract/shared.ts';
import { logsInWords } from '../forge/logs.ts';
import { record } from '../ledger/audit.ts';
import { createInboxWriter } from '../ledger/inbox.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { pullsOfRun, repoById, runById } from '../ledger/lookup.ts';
import { isLive } from '../policy/obstacles.ts';
import type { Services } from '../services/services.ts';
import { inbox, type InboxRow } from '../store/tables/inbox.ts';
import type { Handlers, HandlersOf } from '../views/subject.ts';
import { entryId, isFrom, REPORTED } from './keeper.ts';

const LONGEST_CONTEXT = 40_000;

export function entryById({ db }: Ledger, id: string): InboxRow {
  const row = db.select().from(inbox).where(eq(inbox.id, id)).get();
  if (!row) throw new SkepError('not-found', 'That is no longer in the Inbox.');
  return row;
}

export function updateEntry({ db, store }: Ledger, id: string, change: Partial<InboxRow>): void {
  store.write(() => db.update(inbox).set(change).where(eq(inbox.id, id)).run());
}

/** A question or a merge stays until it is answered; at most it can be snoozed. */
function canBeAcknowledged({ kind }: InboxRow): boolean {
  return kind === 'incident' || kind === 'budget' || kind === 'login';
}

function fixObstacle(ledger: Ledger, { task, fixRun }: InboxRow): string | null {
  if (task === null) return 'A change to the code would not mend this, so no agent can.';
  if (fixRun === null) return null;
  if (isLive(runById(ledger, fixRun).state)) return 'A run is fixing it.';
  const pull = pullsOfRun(ledger, fixRun).find(({ state }) => state === 'open');
  return pull ? `Its fix is pull request #${pull.number}.` : null;
}

export function entryActions(ledger: Ledger, row: InboxRow): Action<InboxActionId>[] {
  const actions: Action<InboxActionId>[] = [];
  if (row.kind === 'incident') actions.push({ id: 'fix', label: 'Fix', disabled: fixObstacle(ledger, row) });
  if (row.acknowledgedAt !== null) actions.push({ id: 'unacknowledge', label: 'Put back', disabled: null });
  else if (canBeAcknowledged(row)) actions.push({ id: 'acknowledge', label: 'Acknowledge', disabled: null });
  return actions;
}

export function incidentCalls(
  { ledger, remotes, knownSecrets }: Services,
  startRun: (...asked: Parameters<Handlers['runs.start']>) => Promise<{ run: string }>,
): HandlersOf<'incidents'> {
  const writer = createInboxWriter(ledger.store);
  /** Starting takes a moment, in which a second click must not start a rival. */
  const starting = new Set<string>();

  async function failingLogs(repoId: number): Promise<string[]> {
    const repo = repoById(ledger, repoId);
    if (repo.failing.length === 0) return [];
    const { forge } = remotes.of(repo);
    return logsInWords(forge, await forge.fetchBranch(repo.defaultBranch!), repo.failing);
  }

  async function fix(row: InboxRow, note: string): Promise<{ run: string }> {
    const known = [row.task, ...(await failingLogs(row.repoId!))].join('\n\n');
    const context = maskSecrets(known, await knownSecrets());
    const task = [truncate(context, { length: LONGEST_CONTEXT }), note && `The owner adds: ${note}`];
    const { run } = await startRun({
      repo: repoById(ledger, row.repoId!).name,
      task: task.filter(Boolean).join('\n\n'),
      anyway: false,
      attachments: [],
    });
    ledger.store.write(() => {
      updateEntry(ledger, row.id, { fixRun: run });
      const text = `Asked for a fix of an incident. ${row.title}`;
      record(ledger, { actor: 'owner', action: 'incident.fix', repoId: row.repoId, runId: run, text });
    });
    return { run };
  }

  return {
    'incidents.acknowledge'({ entry, acknowledged }) {
      const row = entryById(ledger, entry);
      if (!canBeAcknowledged(row))
        throw new SkepError('refused', 'That waits for your answer, so it can only be snoozed.');
      ledger.store.write(() => {
        updateEntry(ledger, entry, {
          acknowledgedAt: acknowledged ? ledger.now() : null,
          snoozedUntil: null,
        });
        record(ledger, {
          actor: 'owner',
          action: `incident.${acknowledged ? 'acknowledged' : 'put-back'}`,
          repoId: row.repoId,
          text: `${acknowledged ? 'Acknowledged' : 'Put back'} an incident. ${row.title}`,
        });
      });
    },

    async 'incidents.fix'({ entry, note }) {
      const row = entryById(ledger, entry);
      const obstacle = starting.has(entry) ? 'A run is fixing it.' : fixObstacle(ledger, row);
      if (obstacle) throw new SkepError('refused', obstacle);
      starting.add(entry);
      return fix(row, note).finally(() => starting.delete(entry));
    },

    'incidents.report'({ action, reason }) {
      const id = entryId(REPORTED, `${action} ${reason}`);
      // A write that the forge refused has its card already.
      if (
        ledger.db
          .select()
          .from(inbox)
          .where(and(isFrom('write'), eq(inbox.why, reason)))
          .get()
      )
        return;
      ledger.store.write(() => {
        const destination = { section: 'inbox', tab: 'incidents' };
        const title = `Did not work: ${action}`;
        writer.put({ id, kind: 'incident', cause: 'failed', title, why: reason, destination }, ledger.now());
        // The owner has just seen it.
        updateEntry(ledger, id, { told: true, acknowledgedAt: null, since: ledger.now() });
      });
    },
  };
}
