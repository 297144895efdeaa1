// The program in the benchmark's terminals. Its task, or its argument, is `bench:echo`, `bench:fill` or `bench:flood`.
import { readFileSync } from 'node:fs';

const FLOOD_BYTES_PER_MS = 1_000;
const task = process.argv[2] ?? readFileSync(process.env.SKEP_PROMPT_FILE!, 'utf8');

function logLines(count: number): string {
  const line = (number: number) =>
    `\x1b[32mbench\x1b[0m ${String(number).padStart(8)} ${'log line '.repeat(7)}\n`;
  return Array.from({ length: count }, (_, number) => line(number)).join('');
}

if (task.includes('bench:fill')) process.stdout.write(logLines(5_000));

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

let keys = 0;
process.stdin
  .setRawMode(true)
  .on('data', (typed) => process.stdout.write(`\rkey ${(keys += typed.length)}.`));
process.stdout.write('bench ready\n');
