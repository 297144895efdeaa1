import { eq, sql } from 'drizzle-orm';
import { clamp } from 'es-toolkit';
import { record } from '../ledger/audit.ts';
import { IS_OPEN, updateDecision, whyIneffective } from '../ledger/decisions.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { stateAfter } from '../policy/decide/effect.ts';
import { decisions, type StoredDecision } from '../store/tables/decisions.ts';
import { intents } from '../store/tables/intents.ts';
import { standings } from '../store/tables/items.ts';
import { readSituation } from './read-case.ts';

/** A timer stands still while a laptop sleeps. */
const LONGEST_WAIT_MS = 60_000;

const IS_POSTED = sql`exists (select 1 from ${intents} where ${intents.itemId} = ${decisions.targetId}
  and ${intents.createdAt} >= ${decisions.at} and ${intents.state} = 'done' and ${intents.write} ->> 'kind' = 'comment')`;

export interface Effects {
  /** Brings every open decision's state up to date. */
  check(): void;
  /** Until a decision has been carried out, its item looks just like one that has come back. */
  sparing(id: number, work: () => Promise<unknown>): Promise<void>;
  close(): void;
}

/** Follows each decision until it has had its effect, or its item has moved some other way. */
export function followEffects(ledger: Ledger): Effects {
  const { db, store, now } = ledger;
  const underWay = new Set<number>();
  /** What each was last judged on. Most commits are about other items. */
  let judged = new Map<number, string>();
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  function judge(made: StoredDecision, repoId: number, isPosted: boolean): void {
    const after = { ...readSituation(ledger, made.targetId), isPosted };
    const state = stateAfter(made, after, now());
    if (state === made.state) return;
    store.write(() => {
      updateDecision(ledger, made.id, { state, stage: after.standing.stage });
      if (state !== 'ineffective') return;
      const text = whyIneffective(ledger, made);
      record(ledger, { actor: 'skep', action: 'decision.ineffective', repoId, itemId: made.itemId, text });
    });
  }

  function check(): void {
    clearTimeout(timer);
    if (closed) return;
    const open = db
      .select({
        made: decisions,
        repoId: standings.repoId,
        standing: sql<string>`${standings.standing}`,
        isPosted: IS_POSTED.mapWith(Boolean),
      })
      .from(decisions)
      .crossJoin(standings)
      .where(sql`${IS_OPEN} and ${eq(standings.id, decisions.targetId)}`)
      .all()
      .filter(({ made }) => !underWay.has(made.id));
    const at = now();
    const before = judged;
    judged = new Map();
    if (open.length === 0) return;
    store.write(() => {
      for (const { made, repoId, standing, isPosted } of open) {
        judged.set(made.id, [standing, isPosted, at >= made.deadline].join());
        if (before.get(made.id) !== judged.get(made.id)) judge(made, repoId, isPosted);
      }
    });
    const deadlines = open.flatMap(({ made }) =>
      made.state === 'waiting' && made.deadline > at ? made.deadline : [],
    );
    if (deadlines.length > 0)
      timer = setTimeout(check, clamp(Math.min(...deadlines) - now(), 1, LONGEST_WAIT_MS));
  }

  const stopWatching = store.watch([standings, intents], check);
  check();
  return {
    check,
    async sparing(id, work) {
      underWay.add(id);
      try {
        await work();
      } finally {
        underWay.delete(id);
        check();
      }
    },
    close() {
      closed = true;
      clearTimeout(timer);
      stopWatching();
    },
  };
}
