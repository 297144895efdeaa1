import { SkepError } from '../contract/errors.ts';
import type { Mirror } from './mirror.ts';

export const ABSENT_MODE = '000000';
export const TREE_MODE = '040000';
export const SUBMODULE_MODE = '160000';

/** One entry of git's raw diff format. For a merge, the old side is its first parent's. */
export interface Change {
  /** Git's letter: A, D, M, R, or T for a change of type. */
  status: string;
  path: string;
  from: string | null;
  oldMode: string;
  newMode: string;
  oldId: string;
  newId: string;
}

const BATCH_BYTES = 8 * 1024 * 1024;

export function holdsBlob(mode: string): boolean {
  return ![ABSENT_MODE, TREE_MODE, SUBMODULE_MODE].includes(mode);
}

/** Reads the output of `--raw -z`, and hands back the fields that follow it. */
export function parseChanges(output: string): { changes: Change[]; rest: string[] } {
  const fields = output.split('\0');
  const changes: Change[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const words = fields[at++]!.replace(/^:+/, '').split(' ');
    const sides = (words.length - 1) / 2;
    const status = words.at(-1)![0]!;
    const from = status === 'R' ? fields[at++]! : null;
    const [oldMode, newMode, oldId, newId] = [words[0]!, words[sides - 1]!, words[sides]!, words.at(-2)!];
    changes.push({ status, path: fields[at++]!, from, oldMode, newMode, oldId, newId });
  }
  return { changes, rest: fields.slice(at) };
}

export async function objectSizes(mirror: Mirror, ids: string[]): Promise<Map<string, number>> {
  const sizes = new Map<string, number>();
  if (ids.length === 0) return sizes;
  const { stdout } = await mirror.read(['cat-file', '--batch-check'], { input: lines(ids) });
  for (const line of stdout.trimEnd().split('\n')) {
    const [id, , size] = line.split(' ');
    if (size === undefined)
      throw new SkepError('not-found', `Skep's copy of the repository lacks object ${id}.`);
    sizes.set(id!, Number(size));
  }
  return sizes;
}

/** Yields each object's id and bytes, holding only a few megabytes at a time. */
export async function* readObjects(
  mirror: Mirror,
  sizes: Map<string, number>,
): AsyncGenerator<[string, Buffer]> {
  const batches: string[][] = [];
  let room = -1;
  for (const [id, size] of sizes) {
    if (size > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)!.push(id);
    room -= size;
  }
  for (const ids of batches) {
    const { stdout } = await mirror.readBytes(['cat-file', '--batch'], { input: lines(ids) });
    let at = 0;
    for (const id of ids) {
      const start = stdout.indexOf('\n', at) + 1;
      at = start + sizes.get(id)! + 1;
      yield [id, stdout.subarray(start, at - 1)];
    }
  }
}

export function lines(values: string[]): string {
  return values.map((value) => `${value}\n`).join('');
}
