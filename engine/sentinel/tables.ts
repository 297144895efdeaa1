import { parse } from 'smol-toml';

export type Table = Record<string, unknown>;

/** Parsing cannot be paced, and more than this would hold the event loop. */
const MOST_CHARACTERS = 3 * 1024 * 1024;
const MANIFEST_CHARACTERS = 128 * 1024;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tableOf(value: unknown): Table {
  return isTable(value) ? value : {};
}

/** Null unless the text is a JSON object of a size that can be read. */
export function parseTable(text: string | null, limit: number = MOST_CHARACTERS): Table | null {
  if (text === null || text.length > limit) return null;
  try {
    const value: unknown = JSON.parse(text);
    return isTable(value) ? value : null;
  } catch {
    return null;
  }
}

export function parseManifest(text: string | null): Table | null {
  return parseTable(text, MANIFEST_CHARACTERS);
}

export function parseToml(text: string): Table | null {
  try {
    return text.length > MANIFEST_CHARACTERS ? null : parse(text);
  } catch {
    return null;
  }
}

/** The line on which the last of these nested keys most likely stands. */
export function lineOfKey(text: string, ...keys: string[]): number | null {
  let at = 0;
  for (const key of keys) if ((at = text.indexOf(`${JSON.stringify(key)}:`, at)) < 0) return null;
  return text.slice(0, at).split('\n').length;
}
