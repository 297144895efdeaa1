const MOST_BYTES = 64 * 1024;
const PATIENCE_MS = 10_000;

/** What a badge says to a reader. An SVG's attributes and styles are full of other percentages. */
function wordsOf(badge: string): string {
  if (badge.trimStart().startsWith('{')) {
    const { message, value } = JSON.parse(badge) as Record<string, unknown>;
    return [message, value].filter((part) => typeof part === 'string').join(' ');
  }
  if (/<html[\s>]/i.test(badge)) return '';
  return [...badge.matchAll(/<(?:text|tspan|title)\b[^<>]*>([^<]*)/g)].map((match) => match[1]).join(' ');
}

/** Reads an SVG badge or shields.io's JSON. Null if it shows no percentage. */
export function percentIn(badge: string): number | null {
  try {
    const digits = /(?<![\d.,])(\d{1,3}(?:[.,]\d{1,20})?) ?%/.exec(wordsOf(badge))?.[1];
    const percent = Number(digits?.replace(',', '.'));
    return percent <= 100 ? percent : null;
  } catch {
    return null;
  }
}

/** Its errors leave out the address, which may hold a token. */
export async function readBadge(url: string, stop: AbortSignal): Promise<number> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(PATIENCE_MS)]);
  const response = await fetch(url, { signal }).catch(() => null);
  if (!response) throw new Error("The badge's server did not answer.");
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`The badge's server answered ${response.status}. Check the badge's address.`);
  }
  let bytes = Buffer.alloc(0);
  for await (const chunk of response.body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MOST_BYTES)
      throw new Error("That is too large for a badge. Give the image's own address.");
  }
  const percent = percentIn(bytes.toString());
  if (percent === null) throw new Error('The badge shows no percentage.');
  return percent;
}
