import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { glob, lstat, mkdir, open, realpath, rename, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { isWithin } from '../sandbox/programs.ts';

// A run can write in these folders, so anything in them may be a link out, or a pipe that would never end.

const LARGEST_JSON = 1_000_000;
const READ_SIZE = 512 * 1024;
/** A longer line is a tool's output, not a record that Skep wants. */
const LONGEST_LINE = 16 * 1024 * 1024;

/** Writes `path`, relative to the folder and with forward slashes. Whatever is in the way is replaced, never followed. */
export async function replaceFile(folder: string, path: string, text: string): Promise<string> {
  let parent = folder;
  for (const part of path.split('/').slice(0, -1)) {
    parent = join(parent, part);
    if ((await lstat(parent).catch(() => null))?.isDirectory()) continue;
    await rm(parent, { force: true });
    await mkdir(parent);
  }
  const file = join(folder, path);
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, text, { flag: 'wx', mode: 0o600 });
  if ((await lstat(file).catch(() => null))?.isDirectory()) await rm(file, { recursive: true });
  await rename(draft, file);
  return file;
}

export function replaceJson(folder: string, path: string, value: unknown): Promise<string> {
  return replaceFile(folder, path, JSON.stringify(value, null, 2));
}

/** Removes what matches, unless a link has led the search out of the folder. */
export async function removeMatches(folder: string, pattern: string): Promise<void> {
  for (const path of await Array.fromAsync(glob(pattern, { cwd: folder }))) {
    const parent = await realpath(dirname(join(folder, path))).catch(() => null);
    if (parent && isWithin(folder, parent)) await rm(join(folder, path), { recursive: true, force: true });
  }
}

async function openPlainFile(folder: string, path: string): Promise<FileHandle | null> {
  try {
    const file = join(folder, path);
    if (!isWithin(folder, await realpath(dirname(file))) || !(await lstat(file)).isFile()) return null;
    return await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return null;
  }
}

function parsed(text: string): unknown {
  return attempt(() => JSON.parse(text) as unknown)[1];
}

/** Null unless it is a small, plain file of JSON inside the folder. */
export async function readJson(folder: string, path: string): Promise<unknown> {
  const handle = await openPlainFile(folder, path);
  try {
    return handle && (await handle.stat()).size <= LARGEST_JSON
      ? parsed(await handle.readFile('utf8'))
      : null;
  } finally {
    await handle?.close();
  }
}

/** Follows files of JSON lines as a CLI appends to them. */
export class RecordTail {
  readonly #folder: string;
  readonly #pattern: string;
  readonly #ending: string;
  readonly #places = new Map<string, { offset: number; rest: Buffer }>();

  /** Indented records, which span lines, have the ending `\n}\n`. */
  constructor(folder: string, pattern: string, ending: string = '\n') {
    this.#ending = ending;
    this.#folder = folder;
    this.#pattern = pattern;
  }

  /** The records that are new since the last call. */
  async *read(): AsyncGenerator<{ file: string; record: unknown }> {
    for await (const { file, line } of this.lines()) {
      const record = parsed(line);
      if (record !== null) yield { file, record };
    }
  }

  /** The whole lines that are new since the last call, for a log that is not JSON. */
  async *lines(): AsyncGenerator<{ file: string; line: string }> {
    for (const file of (await Array.fromAsync(glob(this.#pattern, { cwd: this.#folder }))).sort()) {
      const handle = await openPlainFile(this.#folder, file);
      if (!handle) continue;
      try {
        for await (const line of this.#newLines(file, handle)) yield { file, line };
      } finally {
        await handle.close();
      }
    }
  }

  async *#newLines(file: string, handle: FileHandle): AsyncGenerator<string> {
    const { size } = await handle.stat();
    const known = this.#places.get(file);
    const place = known && known.offset <= size ? known : { offset: 0, rest: Buffer.alloc(0) };
    this.#places.set(file, place);
    while (place.offset < size) {
      const piece = Buffer.alloc(Math.min(READ_SIZE, size - place.offset));
      const { bytesRead } = await handle.read(piece, 0, piece.length, place.offset);
      if (bytesRead === 0) return;
      place.offset += bytesRead;
      const bytes = Buffer.concat([place.rest, piece.subarray(0, bytesRead)]);
      const last = bytes.lastIndexOf(this.#ending);
      const end = last < 0 ? 0 : last + this.#ending.length;
      place.rest = bytes.length - end > LONGEST_LINE ? Buffer.alloc(0) : bytes.subarray(end);
      const records = bytes.toString('utf8', 0, end).split(this.#ending).slice(0, -1);
      yield* records.map((record) => record + this.#ending);
    }
  }
}
