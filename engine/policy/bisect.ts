/** What to do with a chain of pull requests, each merged on top of those before it. */
export type BatchMove = { do: 'merge' | 'test'; length: number } | { do: 'blame-first' };

/**
 * `results[i]` says whether the first i + 1 pass together, and is null where that is not known. Nothing is merged
 * across a state that is known to fail, since the batch may be cut short just there.
 */
export function nextBatchMove(results: (boolean | null)[]): BatchMove {
  const failsAt = results.indexOf(false) + 1;
  const passing = results.slice(0, failsAt || undefined).lastIndexOf(true) + 1;
  if (passing > 0) return { do: 'merge', length: passing };
  if (failsAt === 1) return { do: 'blame-first' };
  return { do: 'test', length: failsAt ? Math.floor(failsAt / 2) : results.length };
}
