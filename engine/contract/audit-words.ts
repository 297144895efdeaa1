// What the window needs of the audit log at run time. It is apart from the schemas, which would bring zod along.

export const MAX_QUERY_LENGTH = 300;
/** How far back the count of sensitive entries on Home looks. */
export const GLANCE_HOURS = 24;
export const KEEP_DAYS = { least: 30, usual: 730, most: 36_500 };

/** What stands between the slashes, or null if the query is words. */
export function patternSourceOf(query: string): string | null {
  return /^\/(.+)\/i?$/s.exec(query.trim())?.[1] ?? null;
}

/** An entry as it leaves Skep, on one line. */
export function entryAsJson({ id, at, ...rest }: { id: number; at: number; text: string }): string {
  return JSON.stringify({ id, time: new Date(at).toISOString(), ...rest });
}
