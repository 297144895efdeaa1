import { and, eq, gt, isNotNull, notInArray, or } from 'drizzle-orm';
import type { Standing } from '../contract/items.ts';
import { itemRef } from '../contract/references.ts';
import { STAGES } from '../contract/stages.ts';
import type { Notice } from '../host.ts';
import { ASKS_YES_ALONE } from '../ledger/approvals.ts';
import { inWords } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { budgetStandings } from '../ledger/spending.ts';
import { limitInWords } from '../policy/budget.ts';
import type { Services } from '../services/services.ts';
import { backendHolds } from '../store/tables/agents.ts';
import { pulses } from '../store/tables/conversation.ts';
import { deliveries } from '../store/tables/deliveries.ts';
import { intents } from '../store/tables/intents.ts';
import { items, standings } from '../store/tables/items.ts';
import { bases } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { notices } from '../store/tables/state.ts';
import { usageHours } from '../store/tables/usage.ts';
import { failedTests } from './failed-tests.ts';
import type { Need } from './need.ts';
import { trainNeeds } from './train-needs.ts';

/** Older failures have been announced, or are no longer news. */
const FAILURE_NEWS_MS = 24 * 60 * 60_000;

const SHOWN_FOR = { approval: 'diff', answer: 'chat', terminal: 'terminal' } as const;

/** Skep's own pull requests that have come to wait for the owner. */
function pullNeeds({ db }: Ledger): Need[] {
  return db
    .select({ repo: repos.name, number: items.number, title: items.title, standing: standings.standing })
    .from(items)
    .innerJoin(standings, eq(standings.id, items.id))
    .innerJoin(repos, eq(repos.id, items.repoId))
    .where(and(isNotNull(items.runId), eq(items.state, 'open'), eq(standings.band, 'needs-you')))
    .all()
    .map(({ repo, number, title, standing }) => {
      const ref = itemRef(repo, number);
      const news = standing.stage === 'ready' ? 'Ready to merge' : STAGES[standing.stage].label;
      return {
        subject: ref,
        cause: `${standing.stage} ${standing.pull?.headSha}`,
        title: `${news}: ${ref}`,
        body: `${title}\n${standing.why}`,
        destination: { item: ref, show: 'diff' },
      };
    });
}

function isNeededOn(runId: string, standing: Standing | null): boolean {
  return standing === null || (standing.mover === 'owner' && standing.run === runId);
}

function runNeeds({ db, now }: Ledger): Need[] {
  const { id, state, waitsFor, why, title } = runs;
  const failedLately = and(eq(state, 'failed'), gt(runs.endedAt, now() - FAILURE_NEWS_MS));
  return db
    .select({
      id,
      state,
      waitsFor,
      why,
      title,
      repo: repos.name,
      number: items.number,
      standing: standings.standing,
    })
    .from(runs)
    .innerJoin(repos, eq(repos.id, runs.repoId))
    .leftJoin(items, eq(items.id, runs.itemId))
    .leftJoin(standings, eq(standings.id, runs.itemId))
    .where(or(eq(state, 'needs-you'), failedLately))
    .all()
    .filter((run) => isNeededOn(run.id, run.standing))
    .map((run) => ({
      subject: run.id,
      cause: run.why,
      title: `${run.state === 'failed' ? 'Failed' : 'Needs you'}: ${run.number === null ? run.repo : itemRef(run.repo, run.number)}`,
      body: `${run.title}\n${run.why}`,
      destination: { run: run.id, show: run.waitsFor === null ? 'chat' : SHOWN_FOR[run.waitsFor] },
    }));
}

/** One notice for each run, however many of its writes come to wait. */
function approvalNeeds({ db }: Ledger): Need[] {
  return db
    .select({ write: intents.write, runId: intents.runId, repo: repos.name })
    .from(intents)
    .innerJoin(repos, eq(repos.id, intents.repoId))
    .where(ASKS_YES_ALONE)
    .groupBy(intents.runId, repos.name)
    .all()
    .map(({ write, runId, repo }) => ({
      subject: `approvals ${runId ?? repo}`,
      cause: 'asks',
      title: `Needs your yes: ${repo}`,
      body: `Skep waits to ${inWords(write)}.`,
      destination: { section: 'review', tab: 'approvals' },
    }));
}

function stalls({ db }: Ledger): Need[] {
  return db
    .select({ id: runs.id, title: runs.title, tool: pulses.tool })
    .from(runs)
    .innerJoin(pulses, eq(pulses.runId, runs.id))
    .where(and(eq(runs.state, 'working'), eq(pulses.stalled, true)))
    .all()
    .map(({ id, title, tool }) => ({
      subject: `stall ${id}`,
      cause: 'stalled',
      title: `Stalled: ${title}`,
      body: tool ? `No news from ${tool}` : 'The agent has gone quiet. The run carries on.',
      destination: { run: id, show: 'terminal' },
    }));
}

/** One notice for the backend, however many runs wait for it. A limit ends by itself and needs nobody. */
function refusedSignIns({ ledger, backends }: Services): Need[] {
  const holds = ledger.db.select().from(backendHolds).where(eq(backendHolds.cause, 'signed-out')).all();
  return holds.map(({ backend, since }) => ({
    subject: `backend ${backend}`,
    cause: String(since),
    title: `Sign in to ${backends.labelOf(backend)}`,
    body: 'Its sign-in or key was refused. Its runs wait, and keep their work.',
    destination: { section: 'agents' },
  }));
}

/** The warning and the hard stop, each once a period for Skep and for each repository that has a budget. */
function budgetNeeds(ledger: Ledger): Need[] {
  const { period } = ledger.settings.current.budget;
  return budgetStandings(ledger)
    .filter(({ state }) => state !== 'ok')
    .map(({ repo, used, limit, share, state, resetsAt }) => {
      const allowance = `${limitInWords(used, limit)} a ${period}`;
      return {
        subject: `budget ${repo ?? ''}`,
        cause: `${state} ${resetsAt}`,
        title: `Budget ${state === 'spent' ? 'spent' : 'running low'}${repo ? `: ${repo}` : ''}`,
        body:
          state === 'spent'
            ? `The limit of ${allowance} is reached. Runs keep their work, and wait until the next ${period} or until you raise it.`
            : `${Math.floor(share * 100)}% of ${allowance} is used. Agents stop at 100%.`,
        destination: { section: 'governor' },
      };
    });
}

/** Tells the owner once each time Skep's work comes to need them, and not again after a restart. */
export function startNotices(services: Services, notify: (notice: Notice) => void): void {
  const { ledger } = services;
  const { db, store } = ledger;
  function announce(): void {
    const needs = [
      ...pullNeeds(ledger),
      ...runNeeds(ledger),
      ...approvalNeeds(ledger),
      ...stalls(ledger),
      ...trainNeeds(ledger),
      ...failedTests(ledger),
      ...refusedSignIns(services),
      ...budgetNeeds(ledger),
    ];
    const told = new Map(
      db
        .select()
        .from(notices)
        .all()
        .map(({ subject, cause }) => [subject, cause]),
    );
    const news = needs.filter(({ subject, cause }) => told.get(subject) !== cause);
    if (news.length === 0 && told.size === needs.length) return;
    store.write(() => {
      db.delete(notices)
        .where(
          notInArray(
            notices.subject,
            needs.map(({ subject }) => subject),
          ),
        )
        .run();
      for (const { subject, cause } of news) {
        db.insert(notices)
          .values({ subject, cause })
          .onConflictDoUpdate({ target: notices.subject, set: { cause } })
          .run();
      }
    });
    for (const { title, body, destination } of news) notify({ title, body, destination });
  }
  store.watch([standings, runs, pulses, backendHolds, usageHours, deliveries, intents, bases], announce);
  ledger.settings.onChange(announce);
  announce();
}
