import { inkHunk } from './ink-hunk.ts';
import type { Hunk } from './inks.ts';

addEventListener('message', ({ data }: MessageEvent<Hunk>) => {
  inkHunk(data).then((inks) => postMessage(inks, { transfer: [inks.buffer] }), reportError);
});
