import type { Mirror } from './mirror.ts';
import { lines } from './objects.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** What the base already holds, which a push would not be the first to reveal. */
export class Published {
  readonly #mirror: Mirror;
  readonly #commits: string[];
  readonly #verdicts = new Map<string, boolean>();
  #lastFile: { path: string; versions: Buffer[] } | null = null;

  constructor(mirror: Mirror, commits: string[]) {
    this.#mirror = mirror;
    this.#commits = [...new Set(commits)];
  }

  /** `path` is where the text most likely is; looking there first spares a search for each of a file's fixtures. */
  async hasText(text: string, path: string | null): Promise<boolean> {
    let verdict = this.#verdicts.get(text);
    if (verdict === undefined) {
      const versions = path === null ? [] : await this.#versionsOf(path);
      verdict = versions.some((bytes) => bytes.includes(text)) || (await this.#search(text));
      this.#verdicts.set(text, verdict);
    }
    return verdict;
  }

  async #versionsOf(path: string): Promise<Buffer[]> {
    if (this.#lastFile?.path !== path) {
      const options = { expect: [128], maxBytes: MAX_FILE_BYTES };
      const results = await Promise.all(
        this.#commits.map((sha) => this.#mirror.readBytes(['cat-file', 'blob', `${sha}:${path}`], options)),
      );
      this.#lastFile = { path, versions: results.map(({ stdout }) => stdout) };
    }
    return this.#lastFile.versions;
  }

  /** Whether one file has all the text's lines. They go by standard input, to stay off the command line. */
  async #search(text: string): Promise<boolean> {
    const wanted = text.split(/[\r\n\0]+/).filter(Boolean);
    const args = ['grep', '--files-with-matches', '--text', '--fixed-strings', '--all-match', '-f', '-'];
    const { code } = await this.#mirror.read([...args, ...this.#commits], {
      input: lines(wanted),
      expect: [1],
    });
    return code === 0;
  }
}
