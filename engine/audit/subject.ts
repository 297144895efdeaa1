import { startSweeps } from '../ledger/sweeps.ts';
import { ReaderThread } from '../services/reader-thread.ts';
import type { Services } from '../services/services.ts';
import { auditSearches } from '../store/tables/audit.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import { auditCalls } from './audit-calls.ts';
import { auditViews } from './audit-views.ts';
import type { AuditReader } from './matches.ts';
import { pruneAudit } from './prune.ts';
import { savedSearchCalls, savedSearches } from './saved-searches.ts';
import { startSettingsJournal, type ListSettings } from './settings-journal.ts';

export interface AuditSubject {
  calls: HandlersOf<'audit'>;
  views: Pick<ViewSources, 'audit' | 'auditGlance' | 'auditRetention' | 'auditSearches'>;
  /** Once each repository has its row. Returns how to stop. */
  start(): () => void;
  close(): Promise<void>;
}

export function auditSubject(
  { ledger, home, installation }: Services,
  listSettings: ListSettings,
): AuditSubject {
  const thread: AuditReader = new ReaderThread(installation.auditReaderScript, home.database);
  return {
    calls: { ...auditCalls(ledger, thread), ...savedSearchCalls(ledger) },
    views: {
      ...auditViews(ledger, thread),
      auditRetention: {
        tables: [],
        read: () => ({ rows: [], meta: { days: ledger.settings.current.audit.keep_days } }),
      },
      auditSearches: { tables: [auditSearches], read: () => ({ rows: savedSearches(ledger), meta: null }) },
    },
    start() {
      const stops = [
        startSettingsJournal(ledger, listSettings),
        startSweeps(ledger, 'audit', (signal) => pruneAudit(ledger, signal)),
      ];
      return () => stops.forEach((stop) => stop());
    },
    close: () => thread.finish(),
  };
}
