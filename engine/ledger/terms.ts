// What is typed into a filter of items, as SQL over `items`.
import { eq, or, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { items } from '../store/tables/items.ts';

export interface Term {
  text: string;
  excluded: boolean;
}

/** Splits into words, "phrases" and -terms. A phrase that is still being typed runs to the end. */
export function parseTerms(typed: string): Term[] {
  const clean = typed.normalize('NFC').replace(/\p{Cc}/gu, ' ');
  return [...clean.matchAll(/(-?)(?:["“]([^"”]*)["”]?|(\S*))/g)]
    .map(([, minus, phrase, word]) => ({ text: (phrase ?? word!).trim(), excluded: minus === '-' }))
    .filter(({ text }) => text !== '');
}

/** A GLOB pattern for exactly this text in any case. LIKE would only ignore the case of ASCII. */
function anyCaseGlob(text: string): string {
  return [...text]
    .map((letter) => {
      const upper = letter.toUpperCase();
      const forms = [
        letter,
        letter.toLowerCase(),
        upper,
        upper.toLowerCase(),
        ...(upper === 'Σ' ? ['ς'] : []),
      ];
      const single = [...new Set(forms)].filter((form) => [...form].length === 1);
      return single.length > 1 || '*?['.includes(letter) ? `[${single.join('')}]` : letter;
    })
    .join('');
}

/** Whether the value is this text in any case, or with `*` has it anywhere. LIKE is the quicker where it will do. */
function matches(value: SQLWrapper, text: string, around: '' | '*'): SQL {
  if (/[^ -~]/.test(text)) return sql`${value} glob ${around + anyCaseGlob(text) + around}`;
  const any = around && '%';
  return sql`${value} like ${any + text.replace(/[%_\\]/g, '\\$&') + any} escape '\\'`;
}

export function hasLabel(text: string, around: '' | '*'): SQL {
  // The first test spares most rows the parsing of their labels.
  return sql`(${matches(items.labels, JSON.stringify(text).slice(1, -1), '*')} and exists (
    select 1 from json_each(${items.labels}) where ${matches(sql`value`, text, around)}))`;
}

export function hasTerm(text: string): SQL {
  if (/^#\d{1,9}$/.test(text)) return eq(items.number, Number(text.slice(1)));
  return or(
    matches(items.title, text, '*'),
    hasLabel(text, '*'),
    /^(#|\d+)$/.test(text) ? sql`instr('#' || ${items.number}, ${text})` : undefined,
  )!;
}

export type FacetCount = { id: string; count: number };

/** Repositories spell one label in different cases, and the filter takes them as one. */
export function mergeCases(counts: FacetCount[]): FacetCount[] {
  return [...Map.groupBy(counts, ({ id }) => id.toLowerCase()).values()]
    .map((same) => ({ id: same[0]!.id, count: same.reduce((sum, one) => sum + one.count, 0) }))
    .sort((a, b) => b.count - a.count);
}
