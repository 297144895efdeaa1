import { chunk } from 'es-toolkit';
import { writeNewFile } from '../config/new-file.ts';
import { entryAsJson } from '../contract/audit-words.ts';
import { type AuditFilter } from '../contract/audit.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Handlers } from '../views/subject.ts';
import { criteriaOf } from './criteria.ts';
import { entriesWithIds, wholeLog } from './entries.ts';
import { matchesOf, type AuditReader } from './matches.ts';

/** The event loop turns while each is written. */
const ENTRIES_PER_WRITE = 200;

function exportText(entries: number, filter: AuditFilter): string {
  const asked = Object.entries(filter).flatMap(([key, value]) => (value ? `${key}: ${value}` : []));
  const what = `${entries.toLocaleString('en')} ${entries === 1 ? 'entry' : 'entries'}`;
  return `Exported ${what} of the audit log${asked.length > 0 ? ` (${asked.join(', ')})` : ''}.`;
}

export function auditCalls(
  ledger: Ledger,
  thread: AuditReader,
): Pick<Handlers, 'audit.search' | 'audit.export'> {
  const matches = (filter: AuditFilter): ReturnType<typeof matchesOf> =>
    matchesOf(thread, criteriaOf(ledger, filter), wholeLog(ledger));

  return {
    async 'audit.search'({ offset, limit, ...filter }) {
      const wanted: number[] = [];
      let total = 0;
      for await (const { ids } of matches(filter)) {
        wanted.push(...ids.slice(Math.max(0, offset - total), Math.max(0, offset + limit - total)));
        total += ids.length;
      }
      return { entries: entriesWithIds(ledger, wanted), total };
    },

    async 'audit.export'({ path, ...filter }) {
      const slices = matches(filter);
      let entries = 0;
      async function* lines(): AsyncGenerator<string> {
        for await (const { ids } of slices) {
          for (const part of chunk(ids, ENTRIES_PER_WRITE)) {
            const found = entriesWithIds(ledger, part);
            entries += found.length;
            // Again, for a secret that Skep has learnt of since.
            yield found.map((one) => `${entryAsJson({ ...one, text: ledger.mask(one.text) })}\n`).join('');
          }
        }
      }
      await writeNewFile(path, lines());
      record(ledger, { actor: 'owner', action: 'audit.exported', text: exportText(entries, filter) });
      return { entries };
    },
  };
}
