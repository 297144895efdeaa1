// The program in the benchmark's terminals. Its task, or its argument, is
// `bench:echo`, `bench:fill`, `bench:trickle`, `bench:flood` or `bench:burst`.
import { readFileSync } from 'node:fs';
import { BURST_LINES, logLines } from './output.ts';

const FLOOD_BYTES_PER_MS = 1_000;
const task = process.argv[2] ?? readFileSync(process.env.SKEP_PROMPT_FILE!, 'utf8');

if (/bench:(fill|trickle)/.test(task)) process.stdout.write(logLines(5_000));

if (task.includes('bench:trickle')) setInterval(() => process.stdout.write(logLines(10)), 100);

if (task.includes('bench:flood')) {
  const chunk = logLines(100);
  const started = performance.now();
  let sent = 0;
  // By the clock, so that a late timer does not lower the rate.
  setInterval(() => {
    for (; sent < (performance.now() - started) * FLOOD_BYTES_PER_MS; sent += chunk.length) {
      process.stdout.write(chunk);
    }
  }, 10);
}

const burst = task.includes('bench:burst') ? logLines(BURST_LINES) : '';
let keys = 0;
process.stdin
  .setRawMode(true)
  .on('data', (typed) => process.stdout.write(`${burst}\rkey ${(keys += typed.length)}.`));
process.stdout.write('bench ready\n');
