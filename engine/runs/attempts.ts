import { eq, isNull } from 'drizzle-orm';
import { attempts } from '../store/tables/runs.ts';
import type { Exit, ProcessSpec, TerminalProcess } from '../terminal/processes.ts';
import { commandSpec, exitWithin } from '../workspaces/commands.ts';
import type { Seat } from '../workspaces/run-space.ts';
import { recordRefusal } from './refused-hosts.ts';
import type { RunContext } from './run-context.ts';
import type { RunServices } from './services.ts';

type Attempt = typeof attempts.$inferInsert;

/** Runs one process in the run's terminal. However `supervise` ends, the process is gone when this returns. */
export async function withAttempt<Result>(
  context: RunContext,
  { spec, ...attempt }: Pick<Attempt, 'kind' | 'tokenHash'> & { spec: ProcessSpec },
  supervise: (process: TerminalProcess) => Promise<Result>,
): Promise<Result> {
  const { ledger, signal, run, services } = context;
  const { db, store } = ledger;
  const update = (change: Partial<Attempt>): unknown =>
    store.write(() => db.update(attempts).set(change).where(eq(attempts.marker, spec.marker)).run());

  signal.throwIfAborted();
  store.write(() =>
    db
      .insert(attempts)
      .values({ ...attempt, marker: spec.marker, runId: run.id, startedAt: ledger.now() })
      .run(),
  );
  let process: TerminalProcess | undefined;
  const kill = (): void => void process?.kill();
  signal.addEventListener('abort', kill);
  const followHosts = (): void => process?.setRepoHosts(context.space.hosts());
  const stopFollowing = ledger.settings.onChange(followHosts);
  try {
    process = await services.processes.spawn(run.id, spec, (host) => recordRefusal(ledger, run, host));
    // They may have changed while it was starting.
    followHosts();
    update(process.identity);
    signal.throwIfAborted();
    const result = await supervise(process);
    signal.throwIfAborted();
    return result;
  } finally {
    signal.removeEventListener('abort', kill);
    stopFollowing();
    const exit = await process?.kill();
    update({ endedAt: ledger.now(), exitCode: exit?.code ?? null });
  }
}

/** Runs a repository's set-up or verify command, within the time limit. */
export async function runCommand(
  context: RunContext,
  kind: 'setup' | 'verify',
  seat: Seat,
  command: string,
): Promise<Exit> {
  const spec = await commandSpec(context.space, seat, command, context.repoSettings.workdir);
  const limit = context.ledger.settings.current.limits.command_time;
  return withAttempt(context, { kind, spec }, (running) => exitWithin(running, limit));
}

/** Ends whatever the last engine left running. No run resumes before this is done. */
export async function endOldAttempts({ ledger, processes }: RunServices): Promise<void> {
  const { db, store } = ledger;
  const open = db.select().from(attempts).where(isNull(attempts.endedAt)).all();
  if (open.length === 0) return;
  await processes.endLeftovers(open.map(({ marker, pid, startTime }) => ({ marker, pid, startTime })));
  store.write(() => db.update(attempts).set({ endedAt: ledger.now() }).where(isNull(attempts.endedAt)).run());
}
