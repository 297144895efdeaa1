import { and, eq } from 'drizzle-orm';
import { setSetting } from '../../config/settings-file.ts';
import { messageOf } from '../../contract/errors.ts';
import { BUILT_IN_RECIPES, type ScheduleRow } from '../../contract/recipes.ts';
import { isPaused } from '../../ledger/flags.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { findRepo, repoNamed, settingsOfRepo } from '../../ledger/lookup.ts';
import { recordTick } from '../../ledger/run-records.ts';
import { SCHEDULE_REASON } from '../../policy/governor/attendance.ts';
import { scheduleTicks } from '../../store/tables/agents.ts';
import { flags } from '../../store/tables/state.ts';
import type { HandlersOf, ViewSources } from '../../views/subject.ts';
import { claim } from '../claim.ts';
import { requireReady } from '../preflight.ts';
import type { RunServices } from '../services.ts';
import { resolveWork } from '../work.ts';
import { listRecipes, recipeNamed } from './catalog.ts';
import { recipeSkip } from './history.ts';

/** Timers stand still while a laptop sleeps, so the clock is read again at least this often. */
const LONGEST_WAIT_MS = 60_000;
/** After a start that failed, as when offline. */
const RETRY_MS = 15 * 60_000;
const FAILED = 'Could not start.';

function schedules(ledger: Ledger): (ScheduleRow & { repoId: number })[] {
  const { repos, recipes } = ledger.settings.current;
  return repos.flatMap(({ name, schedules: listed }) =>
    Object.entries(listed).flatMap(([recipe, everyMs]) => {
      const repo = findRepo(ledger, name);
      if (!repo) return [];
      const ours = and(eq(scheduleTicks.repoId, repo.id), eq(scheduleTicks.recipe, recipe));
      const tick = ledger.db.select().from(scheduleTicks).where(ours).get();
      const gap = tick?.result.startsWith(FAILED) ? Math.min(everyMs, RETRY_MS) : everyMs;
      return {
        id: `${repo.name} ${recipe}`,
        repo: repo.name,
        repoId: repo.id,
        recipe,
        title: (recipes[recipe] ?? BUILT_IN_RECIPES[recipe])?.title ?? recipe,
        everyMs,
        nextAt: tick ? tick.at + gap : ledger.now(),
        last: tick ? { at: tick.at, result: tick.result, run: tick.runId } : null,
      };
    }),
  );
}

async function startOrSkip(
  services: RunServices,
  { repo, recipe }: ScheduleRow,
): Promise<{ result: string; runId: string | null }> {
  try {
    const work = await resolveWork(services, { repo, recipe });
    await requireReady(services, work.repo, work.backend);
    const skip = await recipeSkip(services, work.repo, recipe);
    if (skip) return { result: `Skipped. ${skip}`, runId: null };
    return {
      result: 'Started.',
      runId: await claim(services, work, { startReason: SCHEDULE_REASON }),
    };
  } catch (error) {
    return { result: `${FAILED} ${messageOf(error)}`, runId: null };
  }
}

/** However long Skep was closed or asleep, a schedule that has come due runs once. */
export function startSchedules(services: RunServices): () => void {
  const { ledger } = services;
  let timer: NodeJS.Timeout | undefined;
  let isBusy = false;
  let isClosed = false;

  async function pass(): Promise<void> {
    if (isBusy || isClosed) return;
    clearTimeout(timer);
    if (isPaused(ledger.store)) return;
    const all = schedules(ledger);
    const due = all.find(({ nextAt }) => nextAt <= ledger.now());
    if (!due) {
      const wait = Math.min(LONGEST_WAIT_MS, ...all.map(({ nextAt }) => nextAt - ledger.now()));
      if (all.length > 0) timer = setTimeout(wake, wait);
      return;
    }
    isBusy = true;
    const outcome = await startOrSkip(services, due);
    isBusy = false;
    if (isClosed) return;
    recordTick(ledger, { ...outcome, repoId: due.repoId, recipe: due.recipe });
    await pass();
  }
  const wake = (): void =>
    void pass().catch((error: unknown) => ledger.log.error({ err: error }, 'A schedule failed'));

  ledger.settings.onChange(wake);
  ledger.store.watch([flags], wake);
  wake();
  return () => {
    isClosed = true;
    clearTimeout(timer);
  };
}

export function recipeCalls(services: RunServices): HandlersOf<'recipes'> {
  const { ledger } = services;
  return {
    'recipes.list': () => listRecipes(services),
    async 'recipes.schedule'({ recipe, repo: name, every }) {
      if (every !== null) await recipeNamed(services, recipe);
      const repo = repoNamed(ledger, name);
      const index = ledger.settings.current.repos.indexOf(settingsOfRepo(ledger, repo));
      ledger.settings.edit((document) => setSetting(document, ['repos', index, 'schedules', recipe], every));
    },
  };
}

export function scheduleView(ledger: Ledger): Pick<ViewSources, 'schedules'> {
  return { schedules: { tables: [scheduleTicks], read: () => ({ rows: schedules(ledger), meta: null }) } };
}
