import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { AuditFilter } from '../contract/audit.ts';
import { callEngine } from './client.ts';
import { printJson, printLine, printTable } from './output.ts';

type Options = Omit<AuditFilter, 'query'> & { limit: number; json?: boolean; export?: string };

async function audit(words: string[], { limit, json, export: file, ...rest }: Options): Promise<void> {
  const filter = { ...rest, query: words.join(' ') };
  if (file !== undefined) {
    const path = resolve(file);
    const { entries } = await callEngine('audit.export', { ...filter, path });
    return json ? printJson({ entries, path }) : printLine(`Entries written to ${path}: ${entries}.`);
  }
  const { entries, total } = await callEngine('audit.search', { ...filter, limit });
  if (json) return printJson(entries);
  printTable(
    entries.map(({ at, actor, action, item, repo, text }) => [
      new Date(at).toISOString().replace(/\.\d+/, ''),
      actor,
      action,
      item ?? repo ?? '',
      text,
    ]),
    'No entry matches.',
  );
  if (total > entries.length)
    printLine(`The newest ${entries.length} of ${total}. --export writes them all.`);
}

export function addAuditCommand(program: Command): void {
  program
    .command('audit [words...]')
    .description('Search the audit log for any of the words, or for a /pattern/, newest first')
    .option('--actor <who>', 'owner, skep or agent')
    .option('--repo <name>', 'only this repository')
    .option('--sensitive', 'only sensitive entries')
    .option('--hours <count>', 'only the last so many hours', Number)
    .option('--until <date>', 'only that day and before, such as 2030-01-31')
    .option('--limit <count>', 'how many to print, up to 500', Number, 50)
    .option('--json', 'print JSON')
    .option('--export <file>', 'write every match to a new JSONL file')
    .action(audit);
}
