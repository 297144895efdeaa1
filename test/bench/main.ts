// `npm run bench`. docs/performance.md gives the method.
import { cpus, loadavg, totalmem } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Command, InvalidArgumentError, Option } from 'commander';
import { once } from 'es-toolkit';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { activityFigures } from './activity.ts';
import { diffFigures } from './diff.ts';
import { auditTimes, filterKeyTimes, paletteKeyTimes, sectionTimes } from './interaction.ts';
import { githubFigures } from './github-hour.ts';
import { dispatchFigures, zeroTokenFigures } from './governor.ts';
import { keyEchoTimes } from './key-echo.ts';
import { cpuPercent, memoryMegabytes } from './processes.ts';
import { percentile, table, type Figure } from './report.ts';
import { emptyStore, largeStore } from './stores.ts';
import {
  bareWindow,
  dockTerminal,
  opened,
  skepOn,
  startRuns,
  stopRuns,
  watchStalls,
  type Subject,
} from './subjects.ts';
import { hugeLogFigures, levelFigures, throughputFigures } from './terminals.ts';
import { trainFigures } from './train.ts';
import { vocabulary } from './vocabulary.ts';

const SETTLE_MS = 10_000;

/** The groups of rows, in the order in which they are measured. */
const GROUPS = {
  launch: launchFigures,
  rest: restFigures,
  level: async () => levelFigures(await largeSkep(), options.minutes),
  echo: echoFigures,
  throughput: async () => throughputFigures(await largeSkep()),
  log: async () => hugeLogFigures(await largeSkep(), options.opens),
  sections: sectionFigures,
  search: searchFigures,
  audit: auditFigures,
  activity: async () =>
    opened(await largeSkep(), async ({ app, page }) => {
      await delay(SETTLE_MS);
      return activityFigures(app, page, { ...options, words: vocabulary(seeded(options.seed)) });
    }),
  diff: diffFigures,
  dispatch: () => dispatchFigures(SETTLE_MS),
  tokens: zeroTokenFigures,
  train: trainFigures,
  github: () => githubFigures(seeded(options.seed)),
};

function whole(least: number) {
  return (text: string) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to 999999999.`);
  };
}

const options = new Command('npm run bench --')
  .option('--seed <number>', 'decides the large store, the queries and the typing rhythm', whole(0), 1)
  .option('--launches <count>', 'timed launches of each subject', whole(1), 7)
  .option('--idle <seconds>', 'how long idle CPU is watched', whole(1), 30)
  .option('--minutes <count>', 'how long memory is watched for growth', whole(1), 24)
  .option('--keys <count>', 'keys typed for each echo and search figure', whole(1), 500)
  .option('--opens <count>', 'times each section, and the large log, is opened', whole(1), 40)
  .addOption(
    new Option('--only <groups...>', 'measures only these groups of rows').choices(Object.keys(GROUPS)),
  )
  .parse()
  .opts<{
    seed: number;
    launches: number;
    idle: number;
    minutes: number;
    keys: number;
    opens: number;
    only?: string[];
  }>();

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

const emptySkep = once(async () => skepOn(await emptyStore()));
const largeSkep = once(async () => {
  console.log('Generating the large store…');
  return skepOn(await largeStore(seeded(options.seed)));
});

async function launchFigures(): Promise<Figure[]> {
  const [bare, empty, large] = await launchTimes([bareWindow(), await emptySkep(), await largeSkep()]);
  const launch = { unit: 'ms', bare: bare! };
  return [
    { ...launch, measure: 'Launch to a filled Home, empty store', skep: empty! },
    { ...launch, measure: 'Launch to a filled Home, large store', skep: large!, target: { ratio: 1.3 } },
  ];
}

async function restFigures(): Promise<Figure[]> {
  const [emptySubject, largeSubject] = [await emptySkep(), await largeSkep()];
  const [bare, empty, large] = [
    await atRest(bareWindow()),
    await atRest(emptySubject),
    await atRest(largeSubject),
  ];
  const busy = await memoryWithTerminals(largeSubject);
  const memory = { unit: 'MB', bare: bare.memory };
  const cpu = { unit: '%', bare: bare.cpu, target: { most: 0.5 } };
  return [
    { ...memory, measure: 'Memory, empty store', skep: empty.memory },
    { ...memory, measure: 'Memory, large store', skep: large.memory },
    { ...memory, measure: 'Memory, large store, 16 terminals', skep: busy, target: { ratio: 2 } },
    { ...cpu, measure: 'Idle CPU, empty store', skep: empty.cpu },
    { ...cpu, measure: 'Idle CPU, large store', skep: large.cpu },
  ];
}

async function echoFigures(): Promise<Figure[]> {
  const large = await largeSkep();
  const keys = { unit: 'ms', bare: await opened(bareWindow('bench:echo'), ({ page }) => echoP99(page)) };
  const { quiet, flooded } = await echoInSkep(large);
  return [
    { ...keys, measure: 'Key to echo, p99, at rest', skep: quiet },
    {
      ...keys,
      measure: 'Key to echo, p99, 8 others at 1 MB/s',
      skep: flooded,
      target: { most: 50, ratio: 2 },
    },
  ];
}

function p95(what: string, samples: number[], most: number): Figure {
  return {
    measure: `${what}, p95, large store`,
    unit: 'ms',
    skep: percentile(samples, 95),
    target: { most },
  };
}

async function sectionFigures(): Promise<Figure[]> {
  return opened(await largeSkep(), async ({ page }) => {
    await delay(SETTLE_MS);
    return [...(await sectionTimes(page, options.opens))].map(([name, times]) =>
      p95(`Open ${name}`, times, 100),
    );
  });
}

async function searchFigures(): Promise<Figure[]> {
  const words = vocabulary(seeded(options.seed));
  return opened(await largeSkep(), async ({ page }) => {
    await delay(SETTLE_MS);
    return [
      p95('Key in the palette', await paletteKeyTimes(page, options.keys, words), 50),
      p95('Key in the Projects filter', await filterKeyTimes(page, options.keys, words), 50),
    ];
  });
}

async function auditFigures(): Promise<Figure[]> {
  return opened(await largeSkep(), async ({ app, page }) => {
    await delay(SETTLE_MS);
    const longestStall = await watchStalls(app);
    const { firstPage, count, pattern } = await auditTimes(
      page,
      options.keys,
      vocabulary(seeded(options.seed)),
    );
    const stall = await longestStall();
    return [
      p95('Key in the audit log', firstPage, 50),
      { measure: 'The same, to the full count', unit: 'ms', skep: percentile(count, 95) },
      { measure: 'A pattern over the whole audit log', unit: 'ms', skep: pattern },
      { measure: 'Longest stall in those searches', unit: 'ms', skep: stall, target: { most: 50 } },
    ];
  });
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `Seed ${options.seed}; ${process.platform} on ${machine}; load ${loadavg()[0]!.toFixed(1)} at the start`,
);

const figures: Figure[] = [];
for (const [name, measure] of Object.entries(GROUPS)) {
  if (options.only && !options.only.includes(name)) continue;
  console.log(`Measuring ${name}…`);
  figures.push(...(await measure()));
}
console.log(`\n${table(figures)}`);
