import { EventEmitter } from 'node:events';
import { and, eq, inArray, isNotNull } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { TrainRow } from '../contract/review.ts';
import { findBase, forgetFailedTrials } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoNamed } from '../ledger/lookup.ts';
import type { WorkServices } from '../services/work-services.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import { intents } from '../store/tables/intents.ts';
import { items, standings } from '../store/tables/items.ts';
import { bases, trials } from '../store/tables/merging.ts';
import { repos } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { flags } from '../store/tables/state.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { TRAIN_TODOS, type Line } from './cars.ts';
import { resumeTrain } from './landing.ts';
import { trainRow } from './train-rows.ts';
import { Train, type TrainNeeds } from './train.ts';

function linesWithWork({ db }: Ledger): Line[] {
  const isActive = (repoId: typeof bases.repoId | typeof standings.repoId): ReturnType<typeof and> =>
    and(eq(repos.id, repoId), eq(repos.active, true));
  const pulls = db
    .select({ repoId: standings.repoId, pull: items.pull })
    .from(standings)
    .crossJoin(items)
    .innerJoin(repos, isActive(standings.repoId))
    .where(and(inArray(standings.todo, TRAIN_TODOS), eq(items.id, standings.id)))
    .all();
  const watched = db
    .select({ repoId: bases.repoId, branch: bases.branch })
    .from(bases)
    .innerJoin(repos, isActive(bases.repoId))
    .where(isNotNull(bases.landing))
    .all();
  return [...pulls.map(({ repoId, pull }) => ({ repoId, branch: pull!.baseRef })), ...watched];
}

/** Runs one train for each branch that has something to merge, or a merge to watch. */
export function startTrains(
  services: WorkServices,
  needs: TrainNeeds,
): { calls: HandlersOf<'train'>; views: Pick<ViewSources, 'trains'>; start: () => void; close: () => void } {
  const { ledger } = services;
  const trains = new Map<string, Train>();
  const changes = new EventEmitter().setMaxListeners(0);
  let isRunning = false;
  let isClosed = false;

  function wake(): void {
    if (!isRunning || !ledger.settings.loaded) return;
    for (const line of linesWithWork(ledger)) {
      const key = `${line.repoId} ${line.branch}`;
      if (trains.has(key)) continue;
      const train = new Train(services, needs, line, () => changes.emit('change'));
      trains.set(key, train);
      void train.finished.then(() => {
        trains.delete(key);
        changes.emit('change');
        setImmediate(wake);
      });
    }
    for (const train of trains.values()) train.nudge();
  }

  function rows(): TrainRow[] {
    return [...trains.values()]
      .flatMap((train) => trainRow(ledger, train) ?? [])
      .sort((a, b) => a.id.localeCompare(b.id));
  }

  ledger.store.watch([standings, bases, intents, flags, pausedRepos], wake);
  ledger.settings.onChange(wake);
  return {
    calls: {
      'train.list': rows,
      'train.resume'({ repo: name, base }) {
        const repo = repoNamed(ledger, name);
        const branch = base ?? repo.defaultBranch ?? '';
        if (!findBase(ledger, repo.id, branch)?.stopped)
          throw new SkepError('refused', `The train of ${repo.name} into ${branch} has not stopped.`);
        forgetFailedTrials(ledger, repo.id);
        resumeTrain(
          ledger,
          { repoId: repo.id, branch },
          'owner',
          `Started the merge train into ${branch} again.`,
        );
      },
    },
    views: {
      trains: {
        tables: [standings, bases, trials, runs],
        onChange(listener) {
          changes.on('change', listener);
          return () => void changes.off('change', listener);
        },
        read: () => ({ rows: rows(), meta: null }),
      },
    },
    start() {
      isRunning = !isClosed;
      wake();
    },
    close() {
      [isRunning, isClosed] = [false, true];
      for (const train of trains.values()) train.close();
    },
  };
}
