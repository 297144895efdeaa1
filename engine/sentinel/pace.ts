import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 5;
let sliceEnds = 0;

/** Await this in every long loop: it lets the event loop run once a slice of time is used up. */
export async function pace(): Promise<void> {
  if (performance.now() < sliceEnds) return;
  await nextTurn();
  sliceEnds = performance.now() + SLICE_MS;
}

/** The parts of a text between separators, paced. */
export async function* partsOf(text: string, separator: RegExp = /\r\n?|\n/g): AsyncGenerator<string> {
  let start = 0;
  for (const { index, 0: found } of text.matchAll(separator)) {
    await pace();
    yield text.slice(start, index);
    start = index + found.length;
  }
  if (start < text.length) yield text.slice(start);
}
