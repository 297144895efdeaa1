import { SkepError } from './errors.ts';

export function itemRef(repo: string, number: number): string {
  return `${repo}#${number}`;
}

/** Reads `acme/api#12`, or the item's web address. */
export function parseItemRef(text: string): { repo: string; number: number } {
  const typed = text.trim();
  const match =
    /^([\w.-]+\/[\w.-]+)\s*#(\d{1,9})$/.exec(typed) ??
    /^https?:\/\/\S+?\/([\w.-]+\/[\w.-]+)\/(?:issues|pulls?)\/(\d{1,9})(?:[/?#]\S*)?$/.exec(typed);
  if (!match) throw new SkepError('invalid', `"${typed}" does not name an item. Write it like acme/api#12.`);
  return { repo: match[1]!, number: Number(match[2]) };
}

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(:?\s+(?:([\w.-]+\/[\w.-]+)?[#!]|https?:\/\/\S+?\/([\w.-]+\/[\w.-]+)\/issues\/)(\d{1,9}))\b/gi;

/** The issues of this repository that the text would close on a merge. */
export function closedIssues(text: string, repo: string): number[] {
  const here = [...text.matchAll(CLOSING)].filter(
    (match) => (match[2] ?? match[3] ?? repo).toLowerCase() === repo.toLowerCase(),
  );
  return [...new Set(here.map((match) => Number(match[4])))];
}

/** Keeps the references but stops them from closing anything. */
export function withoutClosing(text: string): string {
  return text.replace(CLOSING, 'refs$1');
}
