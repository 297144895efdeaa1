import { eq } from 'drizzle-orm';
import { SkepError } from '../../../engine/contract/errors.ts';
import { holdBackend } from '../../../engine/ledger/backend-holds.ts';
import { askGate } from '../../../engine/ledger/intents.ts';
import { runById } from '../../../engine/ledger/lookup.ts';
import { updatePulse } from '../../../engine/ledger/pulses.ts';
import { endRun, updateRun } from '../../../engine/ledger/run-records.ts';
import { recordUsage } from '../../../engine/ledger/usage-records.ts';
import { intents } from '../../../engine/store/tables/intents.ts';
import { attempts } from '../../../engine/store/tables/runs.ts';
import { submitForAgent } from '../../../engine/tools/forge-writes.ts';
import { HOUR, MINUTE } from './simulation-desk.ts';
import type { Row } from './simulation-oracle.ts';
import type { World } from './simulation-world.ts';

export const TICK = 15 * MINUTE;

/** Agents and their runs' steps, as the rows that they write. Each makes one request in a tick. */
export class Workers {
  readonly #world: World;
  readonly #jobs = new Map<string, { ticks: number; needs: number; silent: boolean }>();

  constructor(world: World) {
    this.#world = world;
  }

  /** As the scheduler does: an agent stays open only while its run works, or waits for the owner unparked. */
  closeAgents(live: Row[]) {
    const { desk, oracle } = this.#world;
    const { db, store } = desk.ledger;
    for (const id of oracle.openAgents) {
      const run = live.find((one) => one.id === id);
      if (run?.state === 'working' || (run?.state === 'needs-you' && !run.parked)) continue;
      oracle.openAgents.delete(id);
      store.write(() => db.update(attempts).set({ endedAt: desk.time }).where(eq(attempts.runId, id)).run());
    }
  }

  work(run: Row) {
    const { desk, oracle, chance, random, count } = this.#world;
    const { ledger } = desk;
    if (run.step === 'open') return this.#publish(run);
    if (!this.#jobs.has(run.id)) {
      const needs = chance(0.01) ? Infinity : chance(0.6) ? 1 : 2;
      this.#jobs.set(run.id, { ticks: 0, needs, silent: needs === Infinity && chance(0.5) });
    }
    const job = this.#jobs.get(run.id)!;
    job.ticks += 1;
    const tokens = job.silent ? 0 : 50_000 + Math.floor(random() * 100_000);
    const cost = run.backend === 'claude' ? 0.25 : null;
    const request = { runId: run.id, key: String(job.ticks), backend: run.backend, model: run.backend };
    if (tokens > 0)
      recordUsage(ledger, {
        ...request,
        input: tokens - 100,
        output: 100,
        cacheRead: 0,
        cacheWrite: 0,
        cost,
      });
    if (job.needs === Infinity) updatePulse(ledger, run.id, { workedMs: job.ticks * TICK });
    oracle.spend(run, tokens, (tokens && cost) || 0, job.needs === Infinity ? TICK : 0);

    if (desk.time < (oracle.limitedUntil.get(run.backend) ?? 0) || chance(0.006))
      return this.#reachLimit(run);
    if (chance(0.025)) return this.#ask(run);
    if (job.ticks < job.needs)
      return void (run.step === 'agent' || updateRun(ledger, run.id, { step: 'agent', turns: 1 }));
    if ((run.itemId ?? 1) % 60 === 0 || chance(0.05)) {
      count('failures');
      oracle.failed(run, run.authority === 'owner');
      return endRun(ledger, run.id, 'failed', 'The agent exited with code 1.');
    }
    if (run.outcome === 'report')
      return endRun(ledger, run.id, 'done', 'Reported.', { change: { step: 'finished' } });
    this.#publish(run);
  }

  #reachLimit(run: Row) {
    const { desk, oracle, count } = this.#world;
    if (desk.time >= (oracle.limitedUntil.get(run.backend) ?? 0))
      oracle.limitedUntil.set(run.backend, desk.time + 3 * HOUR);
    holdBackend(desk.ledger, {
      backend: run.backend,
      cause: 'limit',
      until: oracle.limitedUntil.get(run.backend)!,
    });
    updateRun(desk.ledger, run.id, { state: 'queued', step: 'agent', why: 'It has reached a limit.' });
    oracle.requeued(run.id);
    count('limits');
  }

  #ask(run: Row) {
    const { desk, oracle } = this.#world;
    const attempt = {
      marker: `${run.id} ${desk.time}`,
      runId: run.id,
      kind: 'agent',
      startedAt: desk.time,
    } as const;
    desk.ledger.db.insert(attempts).values(attempt).run();
    oracle.openAgents.add(run.id);
    updateRun(desk.ledger, run.id, {
      state: 'needs-you',
      step: 'agent',
      waitsFor: 'terminal',
      waitingSince: desk.time,
    });
  }

  #publish(run: Row) {
    const { desk, oracle, count } = this.#world;
    const { ledger } = desk;
    const { id: runId, repoId, itemId } = run;
    const write = { kind: 'open-pull', title: '', body: '', head: runId, base: 'main' } as const;
    const authority = run.authority as 'owner' | 'level';
    const verdict = askGate(ledger, {
      write,
      actor: 'skep',
      authority,
      repoId,
      itemId,
      runId,
      createdAt: desk.time,
    });
    if (verdict.outcome === 'refuse') return endRun(ledger, runId, 'stopped', verdict.reason);
    if (verdict.outcome === 'wait') return void updateRun(ledger, runId, { step: 'open' });
    oracle.wrote(run, 'open-pull');
    const pull = {
      headSha: runId,
      headRef: runId,
      baseRef: 'main',
      fromFork: false,
      draft: false,
      mergeable: true,
    };
    const issue = oracle.issues.get(itemId!);
    if (issue) issue.state = 'in-pull';
    oracle.pulls.set(desk.addItem({ repoId, kind: 'pr', runId, pull, checks: [] }), { repoId, issue });
    endRun(ledger, runId, 'done', 'Opened a pull request.', { change: { step: 'finished' } });
    count('pulls');
  }

  /** Through the agents' own tool, whatever the role's rights are. */
  async fileIssue(run: Row) {
    const { desk, oracle, count } = this.#world;
    const { ledger } = desk;
    const services = { ledger, home: { runs: desk.folder }, knownSecrets: async () => [] };
    const write = { kind: 'open-issue', title: `Seen at ${desk.time}`, body: 'It is slow.' } as const;
    try {
      await submitForAgent(services as never, runById(ledger, run.id), write);
    } catch (error) {
      if (error instanceof SkepError) return count('refused issues');
      throw error;
    }
    oracle.wrote(run, 'open-issue');
    const { id } = ledger.db.select().from(intents).where(eq(intents.runId, run.id)).all().at(-1)!;
    ledger.store.write(() => {
      const { repoId } = run;
      const openedId = desk.addItem({
        repoId,
        title: write.title,
        body: write.body,
        authorKind: 'skep',
        authorTrusted: false,
      });
      ledger.db.update(intents).set({ state: 'done', openedId }).where(eq(intents.id, id)).run();
      oracle.add({
        id: openedId,
        repoId,
        trusted: false,
        file: null,
        pinned: false,
        state: 'open',
        tries: 0,
        failures: 0,
      });
    });
  }
}
