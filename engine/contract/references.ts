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

export interface Reference {
  repo: string;
  number: number;
}

const REFERENCE = String.raw`(?:(?<![\w/.-])([\w.-]{1,100}\/[\w.-]{1,100})#|(?<![\w&])#|https?:\/\/[^\s/]+(?:\/[\w.-]+)*?\/([\w.-]+\/[\w.-]+)\/(?:issues|pulls?)\/)(\d{1,9})\b`;
const DEPENDS = new RegExp(
  String.raw`\b(?<!not |n't |no longer )(?:depends on|blocked by)[:*_\s]{1,10}(?:${REFERENCE}(?:[ ,&]|and){0,8})+`,
  'gi',
);
const MOST_REFERENCES = 200;

/** Templates keep their examples in comments, and logs are pasted in fences. */
export function prose(text: string): string {
  return text.replace(/<!--[^]*?(-->|$)|```[^]*?(```|$)|`[^`\n]*`/g, ' ');
}

function referencesIn(text: string, repo: string): Reference[] {
  const found = [...text.matchAll(new RegExp(REFERENCE, 'gi'))].map((match) => ({
    repo: (match[1] ?? match[2] ?? repo).toLowerCase(),
    number: Number(match[3]),
  }));
  return [...new Map(found.map((one) => [itemRef(one.repo, one.number), one])).values()].slice(
    0,
    MOST_REFERENCES,
  );
}

const LIST_ITEM = /^[ \t]*(?:[-*+]|\d+[.)])[ \t].*$/gm;
const DEPENDENCIES_SECTION =
  /^#{1,6}[ \t]*(?:dependencies|depends on|blocked by):?[ \t]*\r?$([^]*?)(?=^#{1,6}[ \t]|$(?![^]))/gim;

/** What "Depends on #1, #2" and a "Dependencies" section name. */
export function dependenciesIn(body: string, repo: string): Reference[] {
  const text = prose(body);
  const sections = [...text.matchAll(DEPENDENCIES_SECTION)].map((match) => match[1]!);
  return referencesIn([...(text.match(DEPENDS) ?? []), ...sections].join('\n'), repo);
}

/** The children that an epic lists: the first reference on each line of a list, in its own repository. */
export function childrenIn(body: string, repo: string): Reference[] {
  const lines = prose(body).replace(DEPENDENCIES_SECTION, '').match(LIST_ITEM) ?? [];
  const first = lines.flatMap((line) => referencesIn(line.replace(DEPENDS, ''), repo).slice(0, 1));
  const numbers = first.filter((one) => one.repo === repo.toLowerCase()).map(({ number }) => `#${number}`);
  return referencesIn(numbers.join(' '), repo);
}

/** A bug that mentions other issues is no epic, so it must also call itself one. */
export function callsItselfEpic(title: string, labels: string[]): boolean {
  return (
    /^\W*(epic|tracking|tracker)(\s+issue)?\s*[:\]]/i.test(title) ||
    labels.some((label) => /^((type|kind)[:/] ?)?(epic|tracker|tracking)$/i.test(label))
  );
}
