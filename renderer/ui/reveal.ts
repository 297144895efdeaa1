import { counted } from './words.ts';

export interface Piece {
  text: string;
  /** `invisible` pieces hold the character's code, such as U+202E, in place of the character. */
  kind: 'plain' | 'comment' | 'invisible';
}

/** Control, bidi and zero-width characters, but not tabs or line ends. */
const INVISIBLE = /((?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/u;
/** HTML comments, even unclosed, and link definitions: a forge shows neither. */
const UNRENDERED = /(<!--[\s\S]*?(?:-->|(?![\s\S]))|^ {0,3}\[[^\]\n]+\]:.*)/m;

export function hasInvisible(text: string): boolean {
  return INVISIBLE.test(text);
}

function codeOf(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
}

export function revealCharacters(text: string, kind: Piece['kind'] = 'plain'): Piece[] {
  return text
    .split(INVISIBLE)
    .map((part, index): Piece =>
      index % 2 ? { text: codeOf(part), kind: 'invisible' } : { text: part, kind },
    )
    .filter((piece) => piece.text !== '');
}

export function revealMarkdown(text: string): Piece[] {
  return text
    .split(UNRENDERED)
    .flatMap((part, index) => revealCharacters(part, index % 2 ? 'comment' : 'plain'));
}

/** Says what is marked in revealed text, if anything is. */
export function hiddenIn(pieces: Piece[]): string | null {
  const invisible = pieces.filter(({ kind }) => kind === 'invisible').length;
  const found = [
    pieces.some(({ kind }) => kind === 'comment') && 'text that the forge does not show',
    invisible > 0 && counted(invisible, 'invisible character'),
  ].filter(Boolean);
  return found.length > 0 ? `It holds ${found.join(' and ')}, marked below.` : null;
}
