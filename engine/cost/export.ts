import { setImmediate } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { sql } from 'drizzle-orm';
import { writeNewFile } from '../config/new-file.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { inRepo, type Scope } from './ranges.ts';

const ROWS_PER_SLICE = 500;
const HEADINGS = [
  ...['time', 'repository', 'issue', 'run', 'title', 'role', 'backend', 'model'],
  ...['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', 'estimated_usd'],
];
const FORMAT = { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const;

/** One line for each request that was recorded when it began. The event loop turns while each slice is written. */
export async function exportUsage(ledger: Ledger, scope: Scope, path: string): Promise<{ rows: number }> {
  const { db } = ledger;
  const lastId = db.values<[number | null]>(sql`select max(id) from usage`)[0]![0];
  let rows = 0;

  function* slices(): Generator<string> {
    yield stringify([HEADINGS], { ...FORMAT, bom: true });
    for (let after = [scope.from, 0]; ;) {
      // Other repositories' rows are read and dropped, so that no slice has to search far for its own.
      const slice = db.values<[number, number, number, ...unknown[]]>(sql`
        select u.at, u.id, ${inRepo(scope, sql`r.repo_id`)}, repos.name, i.number, r.id, r.title, r.role,
          u.backend, u.model, u.input, u.output, u.cache_read, u.cache_write, round(u.cost, 8)
        from usage u cross join runs r on r.id = u.run_id cross join repos on repos.id = r.repo_id
        left join items i on i.id = r.item_id
        where (u.at, u.id) > (${after[0]}, ${after[1]}) and +u.id <= ${lastId}
        order by u.at, u.id limit ${ROWS_PER_SLICE}`);
      const last = slice.at(-1);
      if (!last) return;
      after = [last[0], last[1]];
      const lines = slice.flatMap(([at, , isWanted, ...cells]) =>
        isWanted ? [[new Date(at).toISOString(), ...cells]] : [],
      );
      rows += lines.length;
      yield stringify(lines, FORMAT);
    }
  }
  // Writing an empty slice need not touch the disk, and so need not let the loop turn.
  async function* paced(): AsyncGenerator<string> {
    for (const slice of slices()) yield await setImmediate(slice);
  }
  await writeNewFile(path, paced());
  record(ledger, {
    actor: 'owner',
    action: 'usage.exported',
    text: `Exported the usage as CSV. Rows: ${rows}.`,
  });
  return { rows };
}
