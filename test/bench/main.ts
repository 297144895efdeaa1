// `npm run bench`. docs/performance.md gives the method.
import { cpus, loadavg, totalmem } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Command, InvalidArgumentError } from 'commander';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { keyEchoTimes } from './key-echo.ts';
import { cpuPercent, memoryMegabytes } from './processes.ts';
import { percentile, table, type Figure } from './report.ts';
import { emptyStore, largeStore } from './stores.ts';
import { bareWindow, dockTerminal, opened, skepOn, startRuns, stopRuns, type Subject } from './subjects.ts';

const SETTLE_MS = 10_000;

function whole(least: number) {
  return (text: string) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to 999999999.`);
  };
}

const options = new Command('npm run bench --')
  .option('--seed <number>', 'decides the large store and the typing rhythm', whole(0), 1)
  .option('--launches <count>', 'timed launches of each subject', whole(1), 7)
  .option('--idle <seconds>', 'how long idle CPU is watched', whole(1), 30)
  .option('--keys <count>', 'keys typed for each echo figure', whole(1), 500)
  .parse()
  .opts<{ seed: number; launches: number; idle: number; keys: number }>();

/** Numbers from 0 up to 1, the same for the same seed. */
function seeded(seed: number): () => number {
  const generator = xoroshiro128plus(seed);
  return () => uniformFloat64(generator);
}

/** The subjects take turns, so that a slow spell hits all alike. The first round only warms the caches. */
async function launchTimes(subjects: Subject[]): Promise<number[]> {
  const times = subjects.map((): number[] => []);
  for (let round = 0; round <= options.launches; round++) {
    for (const [index, subject] of subjects.entries())
      times[index]!.push(await opened(subject, ({ launchMs }) => launchMs));
  }
  return times.map((samples) => percentile(samples.slice(1), 50));
}

function atRest(subject: Subject) {
  return opened(subject, async ({ pid }) => {
    await delay(SETTLE_MS);
    return { cpu: await cpuPercent(pid, options.idle), memory: await memoryMegabytes(pid) };
  });
}

function memoryWithTerminals(subject: Subject) {
  return opened(subject, async ({ page, pid }) => {
    const runs = await startRuns(page, 'bench:fill', 16);
    await dockTerminal(page, 'bench:fill');
    await delay(SETTLE_MS);
    const memory = await memoryMegabytes(pid);
    await stopRuns(page, runs);
    return memory;
  });
}

async function echoP99(page: Page) {
  await delay(SETTLE_MS);
  return percentile(await keyEchoTimes(page, options.keys, seeded(options.seed)), 99);
}

function echoInSkep(subject: Subject) {
  return opened(subject, async ({ page }) => {
    const runs = await startRuns(page, 'bench:echo', 1);
    await dockTerminal(page, 'bench:echo');
    const quiet = await echoP99(page);
    runs.push(...(await startRuns(page, 'bench:flood', 8)));
    const flooded = await echoP99(page);
    await stopRuns(page, runs);
    return { quiet, flooded };
  });
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `Seed ${options.seed}; ${process.platform} on ${machine}; load ${loadavg()[0]!.toFixed(1)} at the start`,
);

console.log('Generating the stores…');
const bare = bareWindow();
const empty = skepOn(await emptyStore());
const large = skepOn(await largeStore(seeded(options.seed)));

console.log('Measuring launch…');
const [bareLaunch, emptyLaunch, largeLaunch] = await launchTimes([bare, empty, large]);
console.log('Measuring memory and idle CPU…');
const [bareRest, emptyRest, largeRest] = [await atRest(bare), await atRest(empty), await atRest(large)];
const busyMemory = await memoryWithTerminals(large);
console.log('Measuring key echo…');
const bareEcho = await opened(bareWindow('bench:echo'), ({ page }) => echoP99(page));
const echo = await echoInSkep(large);

const launch = { unit: 'ms', bare: bareLaunch! };
const memory = { unit: 'MB', bare: bareRest.memory };
const cpu = { unit: '%', bare: bareRest.cpu, target: { most: 0.5 } };
const keys = { unit: 'ms', bare: bareEcho };
const figures: Figure[] = [
  { ...launch, measure: 'Launch to a filled Home, empty store', skep: emptyLaunch! },
  { ...launch, measure: 'Launch to a filled Home, large store', skep: largeLaunch!, target: { ratio: 1.3 } },
  { ...memory, measure: 'Memory, empty store', skep: emptyRest.memory },
  { ...memory, measure: 'Memory, large store', skep: largeRest.memory },
  { ...memory, measure: 'Memory, large store, 16 terminals', skep: busyMemory, target: { ratio: 2 } },
  { ...cpu, measure: 'Idle CPU, empty store', skep: emptyRest.cpu },
  { ...cpu, measure: 'Idle CPU, large store', skep: largeRest.cpu },
  { ...keys, measure: 'Key to echo, p99, at rest', skep: echo.quiet },
  {
    ...keys,
    measure: 'Key to echo, p99, 8 others at 1 MB/s',
    skep: echo.flooded,
    target: { most: 50, ratio: 2 },
  },
];
console.log(`\n${table(figures)}`);
