import type { Tokens } from '../../../engine/contract/conversation.ts';

/** No two requests get the same counts, so one that is lost or counted twice shows in any total. */
export function tokensFor(index: number, isSide: boolean, hasCacheWrites: boolean): Tokens {
  const vary = (least: number, spread: number) => least + ((index * 7919 + least) % spread);
  if (isSide) return { input: vary(310, 193), output: vary(9, 13), cacheRead: 0, cacheWrite: 0 };
  return {
    input: vary(120, 811),
    output: vary(45, 397),
    cacheRead: 9000 + 137 * index,
    cacheWrite: hasCacheWrites ? vary(230, 1201) : 0,
  };
}

export function sumTokens(all: Tokens[]): Tokens {
  const sum = (kind: keyof Tokens) => all.reduce((total, tokens) => total + tokens[kind], 0);
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  };
}
