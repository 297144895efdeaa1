import { inkHunk } from './ink-hunk.ts';
import type { Hunk } from './inks.ts';

async function answer(hunk: Hunk): Promise<void> {
  for await (const inked of inkHunk(hunk)) postMessage(inked, { transfer: [inked.inks.buffer] });
}

addEventListener('message', ({ data }: MessageEvent<Hunk>) => void answer(data).catch(reportError));
