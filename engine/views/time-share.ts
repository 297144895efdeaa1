/** Of the main thread's time, for one view. */
const SHARE = 0.2;
/** What it may use at once after a rest. */
const BURST_MS = 100;

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** Runs the work at once, unless it has lately had more than its share. Then one later run serves all who asked. */
export function withinShare(work: () => void): { run: () => void; cancel: () => void } {
  let credit = BURST_MS;
  let creditedAt = performance.now();
  let timer: NodeJS.Timeout | undefined;

  function run(): void {
    if (timer) return;
    const now = performance.now();
    credit = Math.min(BURST_MS, credit + (now - creditedAt) * SHARE);
    creditedAt = now;
    if (credit < 0) {
      timer = setTimeout(
        () => {
          timer = undefined;
          run();
        },
        Math.ceil(-credit / SHARE),
      ).unref();
      return;
    }
    const before = cpuMs();
    work();
    credit -= cpuMs() - before;
  }

  return { run, cancel: () => clearTimeout(timer) };
}
