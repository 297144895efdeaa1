import highlighter from 'highlight.js/lib/core';
import { INKS, LONGEST_COLOURED, type HunkLine, type Ink, type Inks } from './inks.ts';
import { languageOf, LANGUAGES, type Language } from './languages.ts';

const SCOPES: Record<Ink, string> = {
  plain: 'subst',
  comment: 'comment quote',
  keyword: 'keyword doctag name selector-tag section template-tag',
  string: 'string regexp link code',
  constant: 'number literal symbol bullet attr attribute variable template-variable meta',
  name: 'title type built_in selector-class selector-id selector-pseudo',
};
const INK_OF_SCOPE = new Map(
  INKS.flatMap((ink, index) => SCOPES[ink].split(' ').map((scope) => [scope, index])),
);
const EMBEDDED: Partial<Record<Language, Language[]>> = { xml: ['javascript', 'css'] };

/** All that highlight.js prints: an opening tag, a closing one, an escaped character, or text. */
const OUTPUT = /<span class="(?:hljs-)?([\w-]+)[^>]*>|(<\/span>)|(&[^;]+;)|[^<&]+/g;
/** Such as ` * Returns the size.`, where a hunk starts below the line that opened the comment. */
const INSIDE_COMMENT = /^[ \t]+\*(?:\/|\s)/;

/** Colours one version of a hunk as a whole, so that a comment or string can span its lines. */
export async function inkSyntax(path: string, lines: HunkLine[], inks: Inks): Promise<void> {
  const texts = lines.map(({ code }) => (code.length > LONGEST_COLOURED ? '' : code));
  const code = texts.join('\n');
  const language = languageOf(path, code);
  if (!language) return;
  await Promise.all([language, ...(EMBEDDED[language] ?? [])].map(register));

  const resumesComment = INSIDE_COMMENT.test(code) && code.includes('*/') && language !== 'markdown';
  const opening = resumesComment ? '/*' : '';
  const found = inksOf(opening + code, language);
  let at = opening.length;
  for (const [index, { length }] of texts.entries()) {
    inks.set(found.subarray(at, at + length), lines[index]!.offset);
    at += length + 1;
  }
}

async function register(language: Language): Promise<void> {
  if (highlighter.listLanguages().includes(language)) return;
  highlighter.registerLanguage(language, (await LANGUAGES[language][1]()).default);
}

function inksOf(code: string, language: Language): Inks {
  const inks = new Uint8Array(code.length);
  const { value } = highlighter.highlight(code, { language, ignoreIllegals: true });
  const open = [0];
  let at = 0;
  for (const [text, scope, closing, escaped] of value.matchAll(OUTPUT)) {
    if (scope) open.push(INK_OF_SCOPE.get(scope) ?? open.at(-1)!);
    else if (closing) open.pop();
    else inks.fill(open.at(-1)!, at, (at += escaped ? 1 : text.length));
  }
  return inks;
}
