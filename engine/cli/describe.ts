import { z } from 'zod';
import type { Call } from '../contract/define.ts';
import { calls } from '../contract/index.ts';
import { tools } from '../contract/tools.ts';
import { printTable } from './output.ts';

/** Lists the contract's calls or tools with their arguments; `?` marks one that may be left out. */
export function printCatalogue(kind: 'calls' | 'tools'): void {
  const entries = Object.entries<Call>(kind === 'calls' ? calls : tools);
  const rows = entries.map(([name, { summary, input }]) => {
    const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
    const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    return [name, `{${names.join(', ')}}`, summary];
  });
  printTable(rows, '');
}
