/** One for each character, so that a masked screen keeps its layout. */
const MASK = '•';
/** Anything shorter would turn up in ordinary text. */
const SHORTEST_SECRET = 8;
/** A program may cut a long value short; this much of its start is masked all the same. */
const TELLING_PREFIX = 20;
const LONGEST_GAP = 2_000;

/** What a wrapped line puts between two characters: spaces, line ends and the sides of a box. */
const FILLER = String.raw`\s\u2500-\u259f`;
const ESCAPE = String.raw`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-Z\\^-~])`;
const UNFINISHED_ESCAPE = String.raw`\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[ -/]*)$`;
const FILLERS = new RegExp(`[${FILLER}]`, 'g');
const GAP = new RegExp(`(?:[${FILLER}]|${ESCAPE}|${UNFINISHED_ESCAPE}){1,${LONGEST_GAP}}`, 'y');

/** Where the secret's characters stand, from `start` for as far as they match, and whether more text could add to them. */
function follow(text: string, start: number, secret: string): { places: number[]; isOpen: boolean } {
  const places: number[] = [];
  for (let at = start; places.length < secret.length; at++) {
    if (text[at] !== secret[places.length]) {
      GAP.lastIndex = at;
      const end = GAP.test(text) ? GAP.lastIndex : at;
      if (end - at >= LONGEST_GAP) break;
      if (end === text.length) return { places, isOpen: true };
      if (text[end] !== secret[places.length]) break;
      at = end;
    }
    places.push(at);
  }
  return { places, isOpen: false };
}

/** Finds the few places at which a secret may begin, far faster than trying each. */
function beginnings(secret: string): RegExp {
  const [first, second] = [0, 1].map((at) => `\\u${secret.charCodeAt(at).toString(16).padStart(4, '0')}`);
  return new RegExp(`${first}(?=[${FILLER}]{0,8}(?:[${second}\\x1b]|$)|[${FILLER}]{9})`, 'g');
}

/** Masks secrets in a stream, also where a chunk's end, a colour or a wrapped line splits one. */
export class SecretMask {
  readonly #secrets = new Map<string, RegExp>();
  #held = '';
  /** Places in the held text that belong to a secret which began before it. */
  #places: number[] = [];

  constructor(secrets: string[] = []) {
    this.add(secrets);
  }

  add(secrets: string[]): void {
    for (const secret of secrets.map((value) => value.replace(FILLERS, ''))) {
      if (secret.length >= SHORTEST_SECRET) this.#secrets.set(secret, beginnings(secret));
    }
  }

  /** What `push` has kept back because it may be the start of a secret. */
  get held(): string {
    return masked(this.#held, this.#places);
  }

  /** The text that is now safe to store. */
  push(chunk: string): string {
    const text = this.#held + chunk;
    const found = new Set(this.#places);
    let cut = text.length;
    for (const [secret, beginning] of this.#secrets) {
      for (const { index } of text.matchAll(beginning)) {
        const { places, isOpen } = follow(text, index, secret);
        if (isOpen) cut = Math.min(cut, index);
        if (places.length < Math.min(secret.length, TELLING_PREFIX)) continue;
        for (const place of places) found.add(place);
      }
    }
    const places = [...found].sort((a, b) => a - b);
    this.#held = text.slice(cut);
    this.#places = places.filter((place) => place >= cut).map((place) => place - cut);
    return masked(text, places).slice(0, cut);
  }

  /** The rest, at the end of the stream. */
  flush(): string {
    const rest = this.held;
    this.#held = '';
    this.#places = [];
    return rest;
  }
}

function masked(text: string, places: number[]): string {
  let result = '';
  for (const place of places) result += text.slice(result.length, place) + MASK;
  return result + text.slice(result.length);
}

export function maskSecrets(text: string, secrets: string[]): string {
  const mask = new SecretMask(secrets);
  return mask.push(text) + mask.flush();
}
