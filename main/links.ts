import type { Destination } from '../engine/contract/destination.ts';

export const LINK_SCHEME = 'skep';

const LONGEST_LINK = 300;
const NAME = String.raw`(?!\.+/)[\w.-]+`;
const ITEM = new RegExp(String.raw`^item/(${NAME}/${NAME})/([1-9]\d{0,8})(/diff)?$`);
const RUN = /^run\/([0-9a-f]{10})(\/diff)?$/;
const SECTION = /^section\/([a-z][a-z-]*)(?:\/([a-z][a-z-]*))?$/;

export function isLink(text: string): boolean {
  return text.toLowerCase().startsWith(`${LINK_SCHEME}:`);
}

/**
 * Any web page can send one of these, so it names a place and nothing more: no query, no escape, no command, and no
 * terminal or chat, where a stray key could answer an agent.
 */
export function parseLink(link: string): Destination | null {
  const prefix = `${LINK_SCHEME}://`;
  if (link.length > LONGEST_LINK || !link.toLowerCase().startsWith(prefix)) return null;
  // Windows adds a slash.
  const path = link.slice(prefix.length).replace(/\/$/, '');
  const [item, run, section] = [ITEM, RUN, SECTION].map((form) => form.exec(path));
  if (item) return { item: `${item[1]}#${item[2]}`, show: item[3] ? 'diff' : 'text' };
  if (run) return { run: run[1]!, show: run[2] ? 'diff' : 'history' };
  return section ? { section: section[1]!, ...(section[2] && { tab: section[2] }) } : null;
}
