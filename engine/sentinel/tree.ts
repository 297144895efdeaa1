import { posix } from 'node:path';
import type { Mirror } from '../git/mirror.ts';
import { holdsBlob, objectSizes, readObjects } from '../git/objects.ts';
import { pace, partsOf } from './pace.ts';
import { fold } from './paths.ts';

const MB = 1024 * 1024;
export const READ_LIMITS = { fileBytes: 8 * MB, totalBytes: 128 * MB };
export const LINK_MODE = '120000';
export const EXECUTABLE_MODE = '100755';
const MOST_HOPS = 40;

/** Files' contents by object id, each read once. */
export class Blobs {
  readonly #mirror: Mirror;
  readonly #bytes = new Map<string, Buffer | null>();
  #room = READ_LIMITS.totalBytes;

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  async load(ids: string[]): Promise<void> {
    const sizes = await objectSizes(
      this.#mirror,
      ids.filter((id) => !this.#bytes.has(id)),
    );
    for (const [id, size] of sizes) {
      if (size <= Math.min(READ_LIMITS.fileBytes, this.#room)) this.#room -= size;
      else {
        this.#bytes.set(id, null);
        sizes.delete(id);
      }
    }
    for await (const [id, bytes] of readObjects(this.#mirror, sizes)) this.#bytes.set(id, bytes);
  }

  /** Null if it is too large. NUL bytes are dropped, since one is enough to pass a script off as binary. */
  async text(id: string): Promise<string | null> {
    await this.load([id]);
    const bytes = this.#bytes.get(id);
    if (!bytes) return null;
    const decoder = new TextDecoder();
    let text = '';
    for (let start = 0; start < bytes.length; start += 64 * 1024) {
      await pace();
      text += decoder.decode(bytes.subarray(start, start + 64 * 1024), { stream: true }).replaceAll('\0', '');
    }
    return text + decoder.decode();
  }
}

export interface Entry {
  path: string;
  /** The folded path. */
  name: string;
  mode: string;
  id: string;
}

/** The files of one commit, by folded path. */
export class Tree {
  readonly entries = new Map<string, Entry>();
  /** Names that several paths fold to. */
  readonly clashes = new Set<string>();
  /** From each symbolic link to its target. */
  readonly links = new Map<string, string>();
  readonly blobs: Blobs;

  private constructor(blobs: Blobs) {
    this.blobs = blobs;
  }

  static async read(mirror: Mirror, sha: string, blobs: Blobs): Promise<Tree> {
    const tree = new Tree(blobs);
    const links: Entry[] = [];
    const { stdout } = await mirror.read(['ls-tree', '-r', '-z', sha]);
    for await (const record of partsOf(stdout, /\0/g)) {
      const tab = record.indexOf('\t');
      const [mode = '', , id = ''] = record.slice(0, tab).split(' ');
      const path = record.slice(tab + 1);
      const entry = { path, name: fold(path), mode, id };
      if (tree.entries.has(entry.name)) tree.clashes.add(entry.name);
      tree.entries.set(entry.name, entry);
      if (mode === LINK_MODE) links.push(entry);
    }
    await blobs.load(links.map(({ id }) => id));
    for (const { name, id } of links) {
      const target = ((await blobs.text(id)) ?? '').slice(0, 4096);
      tree.links.set(name, within(posix.dirname(name), target));
    }
    return tree;
  }

  /** Where a folded path leads once every link in it is followed. */
  follow(name: string, hops: number = MOST_HOPS): string {
    const parts = name.split('/');
    for (let length = 1; hops > 0 && length <= parts.length; length++) {
      const target = this.links.get(parts.slice(0, length).join('/'));
      if (target !== undefined) return this.follow(posix.join(target, ...parts.slice(length)), hops - 1);
    }
    return name;
  }

  file(name: string): Entry | null {
    const entry = this.entries.get(this.follow(name));
    return entry && holdsBlob(entry.mode) ? entry : null;
  }

  async matching(pattern: RegExp): Promise<Entry[]> {
    const found: Entry[] = [];
    for (const name of this.entries.keys()) {
      await pace();
      const entry = pattern.test(name) && this.file(name);
      if (entry) found.push({ ...entry, name });
    }
    return found;
  }
}

/** The folded path that `relative` names from `folder`. The top folder is `.`. */
export function within(folder: string, relative: string): string {
  return posix.join(folder, fold(relative), '.').replace(/(?<=.)\/$/, '');
}
