import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

const QUERIES: IFunctionIdentifier[] = [
  // Device attributes
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { prefix: '=', final: 'c' },
  // Device status and cursor position
  { final: 'n' },
  { prefix: '?', final: 'n' },
  // DECRQM
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  // XTVERSION
  { prefix: '>', final: 'q' },
];
/** Palette, foreground, background and cursor. */
const COLOUR_CODES = [4, 10, 11, 12];

/** The engine's own terminal answers a program's queries. A second answer from a view would arrive as typing. */
export function quietReplies({ parser }: Terminal): void {
  for (const query of QUERIES) parser.registerCsiHandler(query, () => true);
  // DECRQSS
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  for (const code of COLOUR_CODES) parser.registerOscHandler(code, (data) => data.split(';').includes('?'));
}
