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
export function anyCaseGlob(text: string): string {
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
