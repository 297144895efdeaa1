const MARK = /<!-- skep:([0-9a-f]{24}) -->/g;

/** Forges hide the comment when they render the text. */
export function withNonce(text: string, nonce: string): string {
  return `${withoutNonces(text)}\n\n<!-- skep:${nonce} -->`;
}

export function noncesIn(text: string): string[] {
  return [...text.matchAll(MARK)].map((match) => match[1]!);
}

export function withoutNonces(text: string): string {
  return text.replace(MARK, '').trimEnd();
}
