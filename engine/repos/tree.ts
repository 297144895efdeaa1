import type { Mirror } from '../git/mirror.ts';
import { readObjects } from '../git/objects.ts';

const LONGEST_LISTING = 16 * 1024 * 1024;
const LARGEST_FILE = 512 * 1024;
/** Plain files, at most four folders down. */
const ENTRY = /(?<=^|\0)100\d+ blob (\w+) +(\d+)\t((?:[^\0/]+\/){0,4}[^\0/]+)(?=\0)/g;

/** The files near the top of one commit, for detection. Nothing is checked out or run. */
export class Tree {
  readonly paths: string[];
  readonly #mirror: Mirror;
  readonly #files: Map<string, { id: string; size: number }>;

  static async of(mirror: Mirror, sha: string): Promise<Tree> {
    const list = async (...flags: string[]): Promise<string> =>
      (await mirror.read(['ls-tree', '-z', '--long', ...flags, sha], { maxBytes: LONGEST_LISTING })).stdout;
    // The top is listed by itself too, in case the whole is too long.
    return new Tree(mirror, (await Promise.all([list(), list('-r')])).join(''));
  }

  constructor(mirror: Mirror, listing: string) {
    this.#mirror = mirror;
    this.#files = new Map(
      [...listing.matchAll(ENTRY)].map(([, id, size, path]) => [path!, { id: id!, size: Number(size) }]),
    );
    this.paths = [...this.#files.keys()];
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  /** Those of the files that exist and are small, by path. */
  async read(paths: string[]): Promise<Map<string, string>> {
    const found = paths.flatMap((path) => {
      const file = this.#files.get(path);
      return file && file.size <= LARGEST_FILE ? { path, ...file } : [];
    });
    const texts = new Map<string, string>();
    for await (const [id, bytes] of readObjects(
      this.#mirror,
      new Map(found.map(({ id, size }) => [id, size])),
    ))
      texts.set(id, bytes.toString());
    return new Map(found.map(({ path, id }) => [path, texts.get(id)!]));
  }
}
