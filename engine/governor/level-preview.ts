import { setImmediate } from 'node:timers/promises';
import { and, desc, eq, gt, inArray, isNotNull } from 'drizzle-orm';
import { chunk, meanBy, sortBy } from 'es-toolkit';
import type { LevelPreview } from '../contract/governor.ts';
import { rightOf, ROLE_DATA } from '../contract/levels.ts';
import { LIVE_STATES } from '../contract/runs.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findRepo, settingsOfRepo } from '../ledger/lookup.ts';
import { mayGoOn } from '../policy/governor/supervise.ts';
import { lanesAt } from '../policy/cadence.ts';
import { priorityOf, unaskedTake } from '../policy/lanes.ts';
import { pulses } from '../store/tables/conversation.ts';
import { standings } from '../store/tables/items.ts';
import type { Repo } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';

const SLICE = 100;
const RUNS_AVERAGED = 50;

/** By the average of the latest runs on issues, the failed ones too, since those cost as much. */
function costOf({ db, settings }: Ledger, issues: number): LevelPreview['cost'] {
  const recent = db
    .select({ tokens: pulses.tokens, cost: pulses.cost })
    .from(runs)
    .crossJoin(pulses)
    .where(
      and(eq(pulses.runId, runs.id), isNotNull(runs.itemId), isNotNull(runs.endedAt), gt(pulses.tokens, 0)),
    )
    .orderBy(desc(runs.createdAt))
    .limit(RUNS_AVERAGED)
    .all();
  const { tokens, dollars } = settings.current.budget.run;
  const typical = {
    tokens: Math.round(meanBy(recent, (run) => run.tokens!) * issues),
    dollars: meanBy(recent, (run) => run.cost) * issues,
  };
  return {
    runs: recent.length,
    typical: recent.length > 0 ? typical : null,
    ceiling: { tokens: tokens && tokens * issues, dollars: dollars && dollars * issues },
  };
}

/** Asks the same rules that the governor follows, with only the level changed. */
export async function previewLevel(ledger: Ledger, level: number, only: Repo | null): Promise<LevelPreview> {
  const { db, facts } = ledger;
  const settings = ledger.settings.current;
  const following = settings.repos.filter((repo) => repo.level === undefined);
  const repoIds = only ? [only.id] : following.flatMap(({ name }) => findRepo(ledger, name)?.id ?? []);
  const from = (only && settingsOfRepo(ledger, only).level) ?? settings.level;
  const lanes = lanesAt(settings, level);
  const actionable = db
    .select({ id: standings.id, openedAt: standings.openedAt })
    .from(standings)
    .where(and(inArray(standings.repoId, repoIds), eq(standings.band, 'actionable')))
    .all();
  const taken = [];
  for (const slice of chunk(lanes.length > 0 ? actionable : [], SLICE)) {
    for (const { id, openedAt } of slice) {
      const known = facts.factsOf(id);
      const take = unaskedTake({ ...known, work: { ...known.work, lanes } });
      const { ref: item, title } = known.item;
      if (take)
        taken.push({
          item,
          title,
          role: take.role,
          isNew: !unaskedTake(known),
          priority: priorityOf(known.item),
          openedAt,
        });
    }
    await setImmediate();
  }
  const issues = sortBy(
    taken.filter(({ isNew }) => isNew),
    ['priority', 'openedAt'],
  ).map(({ item, title, role }) => ({ item, title, role }));
  const live = db
    .select()
    .from(runs)
    .where(and(inArray(runs.state, LIVE_STATES), inArray(runs.repoId, repoIds)))
    .all();
  return {
    from,
    issues,
    alreadyTaken: taken.length - issues.length,
    stops: live.filter((run) => !mayGoOn(run, level)).length,
    rights: Object.keys(ROLE_DATA)
      .map((role) => ({ role, from: rightOf(role, from), to: rightOf(role, level) }))
      .filter((right) => right.from !== right.to),
    pinned: only ? [] : settings.repos.filter((repo) => repo.level !== undefined).map(({ name }) => name),
    cost: costOf(ledger, issues.length),
  };
}
