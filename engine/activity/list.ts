import { and, count } from 'drizzle-orm';
import { sumBy } from 'es-toolkit';
import type { ActivityGroup, ActivityLine, ActivityTotals, TrainPlace } from '../contract/activity.ts';
import type { CheckedParams } from '../contract/index.ts';
import type { ViewData } from '../contract/live.ts';
import type { TrainRow } from '../contract/review.ts';
import { hasRow, PLACES, watchedRepos } from '../ledger/counts.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItemByRef, runById } from '../ledger/lookup.ts';
import { audit } from '../store/tables/audit.ts';
import { pulses } from '../store/tables/conversation.ts';
import { items, standings } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import { createRowReader } from './kept-rows.ts';
import { markConditions } from './marks.ts';
import { stretchesOf, withTrainsTogether, type Arrangement, type Stretch } from './order.ts';

/** An agent's stall is in `pulses`, which changes far too often to watch. It is also recorded in `audit`. */
export const LIST_TABLES = [items, standings, repos, audit];
/** Rows stall and grow old with no write. */
export const TICK_MS = 60_000;

type ListReader = (params: CheckedParams<'activity'>) => ViewData<ActivityLine, ActivityTotals>;

/** Each car's place, by the id of the row that shows it. */
function placesOf(ledger: Ledger, { cars, base }: TrainRow): [number, TrainPlace][] {
  return cars.map(({ item: ref, estimateAt, why }, index) => {
    const { id, runId } = findItemByRef(ledger, ref)!;
    const place = { place: index + 1, size: cars.length, base, estimateAt, why };
    return [(runId && runById(ledger, runId).itemId) || id, place];
  });
}

function countAttention(ledger: Ledger): number {
  const where = and(hasRow(ledger), markConditions(ledger).attention);
  return ledger.db.select({ total: count() }).from(standings).where(where).get()!.total;
}

export function createListReader(ledger: Ledger, readTrains: () => TrainRow[]): ListReader {
  // So that scrolling sorts nothing, and typing counts nothing.
  const arrange = (arrangement: string, _moment: string): Stretch[] =>
    stretchesOf(ledger, JSON.parse(arrangement) as Arrangement);
  const byPlace = ledger.store.cached([PLACES, pulses], arrange);
  const byContent = ledger.store.cached(LIST_TABLES, arrange);
  const attention = ledger.store.cached([PLACES, pulses], (_moment: string) => countAttention(ledger));
  const readRows = createRowReader(ledger);

  return ({ folded, offset, limit, ...arrangement }) => {
    const moment = `${Math.floor(ledger.now() / TICK_MS)} ${watchedRepos(ledger)}`;
    const { text, kind, author, label, mark } = arrangement.filter;
    const looksInside = [text, kind, author, label, mark].some((chosen) => chosen?.length);
    const stretches = (looksInside ? byContent : byPlace)(JSON.stringify(arrangement), moment);
    const trains = readTrains().map((train) => placesOf(ledger, train));
    const cars = trains.map((places) => places.map(([id]) => id));
    const lines = ([] as (number | ActivityGroup)[]).concat(
      ...stretches.flatMap(({ head, ids }) => {
        const isFolded = head !== null && folded.includes(head.repo);
        return [head ? { ...head, folded: isFolded } : [], isFolded ? [] : withTrainsTogether(ids, cars)];
      }),
    );
    const shown = lines.slice(offset, offset + limit);
    const rows = readRows(
      shown.filter((line) => typeof line === 'number'),
      new Map(trains.flat()),
      moment,
    );
    return {
      rows: shown.map((line) => (typeof line === 'number' ? rows.get(line)! : line)),
      meta: {
        total: lines.length,
        matching: sumBy(stretches, ({ ids }) => ids.length),
        attention: attention(moment),
      },
    };
  };
}
