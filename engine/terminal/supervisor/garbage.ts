import { performance } from 'node:perf_hooks';

const GROWTH_BYTES = 8 * 1024 * 1024;
/** A collection also drops compiled code, which would slow a flood that is under way. */
const CALM_SHARE = 0.05;

let lowest = process.memoryUsage.rss();
let lastLook = performance.eventLoopUtilization();

/** After a burst of output V8 sits on tens of megabytes for minutes. The heap is small, so a collection is brief. */
export function returnGarbage(): void {
  const isCalm = performance.eventLoopUtilization(lastLook).utilization < CALM_SHARE;
  lastLook = performance.eventLoopUtilization();
  lowest = Math.min(lowest, process.memoryUsage.rss());
  if (!isCalm || process.memoryUsage.rss() - lowest < GROWTH_BYTES) return;
  globalThis.gc?.({ type: 'major', flavor: 'last-resort' });
  lowest = process.memoryUsage.rss();
}
