import pLimit from 'p-limit';
import type { ForgeReader } from '../forge/forge.ts';

/** Who has write access to one repository, which is what makes an author trusted. */
export class Writers {
  readonly #forge: ForgeReader;
  readonly #now: () => number;
  readonly #answers = new Map<string, { canWrite: boolean; at: number }>();

  constructor(forge: ForgeReader, now: () => number) {
    this.#forge = forge;
    this.#now = now;
  }

  /** The authors who can write, by answers no older than `maxAgeMs`. */
  async among(texts: { author: string; byOutsider?: true }[], maxAgeMs: number): Promise<Set<string>> {
    const logins = [...new Set(texts.filter(({ byOutsider }) => !byOutsider).map(({ author }) => author))];
    const stale = logins.filter(
      (login) => this.#now() - (this.#answers.get(login)?.at ?? -Infinity) >= maxAgeMs,
    );
    await pLimit(4).map(stale, async (login) => {
      this.#answers.set(login, { canWrite: await this.#forge.canWrite(login), at: this.#now() });
    });
    return new Set(logins.filter((login) => this.#answers.get(login)?.canWrite));
  }
}
