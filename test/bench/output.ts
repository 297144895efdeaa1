// What the benchmark's program prints.
export const BURST_LINES = 250_000;

export function logLines(count: number): string {
  const line = (number: number) =>
    `\x1b[32mbench\x1b[0m ${String(number).padStart(8)} ${'log line '.repeat(7)}\n`;
  return Array.from({ length: count }, (_, number) => line(number)).join('');
}
