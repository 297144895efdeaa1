import { sql } from 'drizzle-orm';
import { sumBy } from 'es-toolkit';
import { GLANCE_HOURS } from '../contract/audit-words.ts';
import { isSensitive, type AuditFilter, type AuditMatches } from '../contract/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { audit } from '../store/tables/audit.ts';
import { repos } from '../store/tables/repos.ts';
import { paced } from '../views/paced.ts';
import type { ViewSources } from '../views/subject.ts';
import { entriesWithIds, wholeLog } from './entries.ts';
import { LiveSearch } from './live-search.ts';
import type { AuditReader } from './matches.ts';

/** Scrolling subscribes again, and must find the search where it was. */
const KEEP_UNFOLLOWED_MS = 3_000;
const GLANCE_PACE = { followMs: 1_000, driftMs: 60_000 };

function narrows(filter: AuditFilter): boolean {
  return Object.values(filter).some(Boolean);
}

/** With no filter there is nothing to search, because the ids have no gaps. */
function pageOfAll(ledger: Ledger, offset: number, limit: number): { ids: number[]; meta: AuditMatches } {
  const { low, high } = wholeLog(ledger);
  const total = high - low + 1;
  const ids = Array.from({ length: Math.min(limit, total - offset) }, (_, index) => high - offset - index);
  return { ids, meta: { total, searched: 1, problem: null } };
}

function glance({ db, now }: Ledger): { today: number; sensitive: number } {
  const midnight = new Date(now()).setHours(0, 0, 0, 0);
  const [today] = db.values<[number]>(sql`select count(*) from audit where at >= ${midnight}`)[0]!;
  const byAction = db.values<[string, number]>(
    sql`select action, count(*) from audit where at >= ${now() - GLANCE_HOURS * 3_600_000} group by action`,
  );
  return { today, sensitive: sumBy(byAction, ([action, count]) => (isSensitive(action) ? count : 0)) };
}

export function auditViews(ledger: Ledger, thread: AuditReader): Pick<ViewSources, 'audit' | 'auditGlance'> {
  const searches = new Map<string, { search: LiveSearch; expiry?: NodeJS.Timeout }>();

  function follow(filter: AuditFilter, listener: () => void): () => void {
    const key = JSON.stringify(filter);
    const kept = searches.get(key) ?? { search: new LiveSearch(ledger, thread, filter) };
    searches.set(key, kept);
    clearTimeout(kept.expiry);
    const stop = kept.search.follow(listener);
    return () => {
      stop();
      if (kept.search.isFollowed) return;
      kept.expiry = setTimeout(() => searches.delete(key), KEEP_UNFOLLOWED_MS).unref();
    };
  }

  return {
    audit: {
      tables: [audit, repos],
      onChange: (listener, { offset: _offset, limit: _limit, ...filter }) =>
        narrows(filter) ? follow(filter, listener) : (): void => {},
      read({ offset, limit, ...filter }) {
        const { ids, meta } = narrows(filter)
          ? (searches.get(JSON.stringify(filter))?.search.page(offset, limit) ?? {
              ids: [],
              meta: { total: 0, searched: 0, problem: null },
            })
          : pageOfAll(ledger, offset, limit);
        return { rows: entriesWithIds(ledger, ids), meta };
      },
    },

    auditGlance: {
      ...paced(ledger.store, [audit], GLANCE_PACE),
      read: () => ({ rows: [], meta: glance(ledger) }),
    },
  };
}
