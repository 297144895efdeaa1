import type { RepoSettings } from './settings.ts';

const CONVENTIONAL = /^(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()\n]+\))?!?: \S/i;
const TYPE_BY_FIRST_WORD: [RegExp, string][] = [
  [/^(add|allow|implement|introduce|support)\b/i, 'feat'],
  [/^(document|docs?)\b/i, 'docs'],
  [/^(refactor|rename|simplify)\b/i, 'refactor'],
  [/^(bump|upgrade)\b/i, 'chore'],
];

export function isConventional(title: string): boolean {
  return CONVENTIONAL.test(title);
}

/** A title that already has the style is kept. */
export function styledTitle(title: string, style: RepoSettings['title_style']): string {
  if (style === 'plain') return title;
  if (isConventional(title)) return title.replace(/^\w+/, (type) => type.toLowerCase());
  const type = TYPE_BY_FIRST_WORD.find(([firstWord]) => firstWord.test(title))?.[1] ?? 'fix';
  // A name such as README or GitHub keeps its capitals.
  const subject = title.replace(/^\p{Lu}\p{Ll}*(?=\s|$)/u, (word) => word.toLowerCase()).replace(/\.$/, '');
  return `${type}: ${subject}`;
}
