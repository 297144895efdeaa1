import { setImmediate } from 'node:timers/promises';
import { eq, isNotNull, lte, min, sql } from 'drizzle-orm';
import { OPEN_BANDS } from '../contract/stages.ts';
import { derive } from '../policy/derive.ts';
import { itemEntryId, itemNeed } from '../policy/inbox-entry.ts';
import { trailOf } from '../policy/trail.ts';
import type { Store } from '../store/store.ts';
import { items, standings } from '../store/tables/items.ts';
import { itemChange } from './audit.ts';
import { PLACES } from './counts.ts';
import type { FactReader } from './fact-reader.ts';
import { readFlag, writeFlag } from './flags.ts';
import { createInboxWriter } from './inbox.ts';

export interface Standings {
  /** Derives every item again, in slices, unless that was last done with these same rules. */
  followRules(rules: string): Promise<void>;
  /** Derives again what has expired. A timer does so too, but stands still while a laptop sleeps. */
  expire(): void;
  close(): void;
}

/** Items per transaction: a few milliseconds' worth. */
const SLICE = 50;

/** Through a placeholder, drizzle would store a null as the text `null`. */
function asJson(value: object | null): string | null {
  return value && JSON.stringify(value);
}

/** Keeps the stored result of the derivation true: on every write, when it expires, and when the rules change. */
export function keepStandings(store: Store, reader: FactReader, now: () => number): Standings {
  const { db } = store;
  const value = sql.placeholder;
  const save = db
    .insert(standings)
    .values({
      id: value('id'),
      repoId: sql`(select ${items.repoId} from ${items} where ${items.id} = ${value('id')})`,
      kind: value('kind'),
      pile: value('pile'),
      outside: value('outside'),
      stage: value('stage'),
      band: value('band'),
      rank: value('rank'),
      since: value('since'),
      expiresAt: value('expiresAt'),
      standing: value('standing'),
      lane: value('lane'),
      todo: value('todo'),
      priority: value('priority'),
      openedAt: value('openedAt'),
      setBackFrom: value('setBackFrom'),
      hold: sql`${value('hold')}`,
      asked: sql`${value('asked')}`,
    })
    .onConflictDoUpdate({
      target: standings.id,
      set: {
        pile: sql`excluded.pile`,
        outside: sql`excluded.outside`,
        stage: sql`excluded.stage`,
        band: sql`excluded.band`,
        rank: sql`excluded.rank`,
        since: sql`iif(stage = excluded.stage, since, ${value('now')})`,
        expiresAt: sql`excluded.expires_at`,
        standing: sql`excluded.standing`,
        lane: sql`excluded.lane`,
        todo: sql`excluded.todo`,
        priority: sql`excluded.priority`,
        openedAt: sql`excluded.opened_at`,
        setBackFrom: sql`excluded.set_back_from`,
        hold: sql`excluded.hold`,
        asked: sql`excluded.asked`,
      },
      setWhere: sql`(standing, rank, expires_at, lane, todo, priority, opened_at, hold, asked)
        is not (excluded.standing, excluded.rank, excluded.expires_at, excluded.lane, excluded.todo, excluded.priority, excluded.opened_at,
          excluded.hold, excluded.asked)`,
    })
    .prepare();
  const entries = createInboxWriter(store);
  const placed = db
    .select({ repoId: standings.repoId, since: standings.since })
    .from(standings)
    .where(eq(standings.id, value('id')))
    .prepare();
  const { stage, band, setBackFrom, hold, asked, rank } = standings;
  const lastStanding = db
    .select({ stage, band, setBackFrom, hold, asked, rank })
    .from(standings)
    .where(eq(standings.id, value('id')))
    .prepare();
  let expiry: NodeJS.Timeout | undefined;
  let currentRules: string | null = null;

  store.deriveWith((changed) => {
    for (const id of new Set(changed.flatMap((one) => [one, ...reader.dependentsOf(one)]))) {
      const facts = reader.factsOf(id);
      const { standing, hasRow, ...derived } = derive(facts, now());
      const rank = hasRow ? OPEN_BANDS.findIndex((band) => band === standing.band) : null;
      // An item that Skep meets for the first time has been where it is since its last change.
      const since = Math.min(facts.item.updatedAt, now());
      const { kind, createdAt: openedAt } = facts.item;
      store.note(itemChange(id));
      const last = lastStanding.get({ id });
      if (last?.stage !== standing.stage || last.rank !== rank) store.note(PLACES);
      const trail = trailOf(last, facts, standing, now());
      const stored = { ...trail, hold: asJson(trail.hold), asked: asJson(trail.asked) };
      save.run({ ...standing, ...derived, ...stored, id, kind, openedAt, rank, since, now: now(), standing });
      if (hasRow && standing.band === 'needs-you') {
        const stored = placed.get({ id })!;
        entries.put({ ...itemNeed(facts, standing), repoId: stored.repoId }, stored.since);
      } else entries.remove(itemEntryId(id));
    }
  });

  function deriveAgain(rows: { id: number }[]): void {
    store.write(() => rows.forEach(({ id }) => store.touchItem(id)));
  }

  function expire(): void {
    deriveAgain(
      db
        .select({ id: standings.id })
        .from(standings)
        .where(lte(standings.expiresAt, now()))
        .limit(SLICE)
        .all(),
    );
    awaitExpiry();
  }

  function awaitExpiry(): void {
    clearTimeout(expiry);
    const next = db
      .select({ at: min(standings.expiresAt) })
      .from(standings)
      .where(isNotNull(standings.expiresAt))
      .get();
    if (next?.at) expiry = setTimeout(expire, Math.max(0, next.at - now()));
  }
  store.watch([standings], awaitExpiry);
  awaitExpiry();

  return {
    expire,
    async followRules(rules) {
      if (rules === currentRules) return;
      currentRules = rules;
      if (readFlag(store, 'derived-with') === rules) return;
      writeFlag(store, 'derived-with', null);
      const open = db.select({ id: items.id }).from(items).where(eq(items.state, 'open')).all();
      for (let start = 0; start < open.length; start += SLICE) {
        await setImmediate();
        if (currentRules !== rules) return;
        deriveAgain(open.slice(start, start + SLICE));
      }
      writeFlag(store, 'derived-with', rules);
    },
    close() {
      currentRules = null;
      clearTimeout(expiry);
    },
  };
}
