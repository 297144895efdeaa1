// Throughput, a huge log, and memory over time.
import { appendFileSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { homeAt } from '../../engine/config/home.ts';
import { logParts } from '../../engine/terminal/log-format.ts';
import { BURST_LINES, logLines } from './output.ts';
import { memoryMegabytes } from './processes.ts';
import { percentile, type Figure } from './report.ts';
import { bareWindow, call, dockTerminal, opened, startRuns, stopRuns, type Subject } from './subjects.ts';

declare const skep: any;

const BURSTS = 5;
/** After a launch Skep syncs, and clears up the workspaces of earlier rows. */
const SETTLE_MS = 10_000;
const MEGABYTE = 1_000_000;
const SAMPLES = 30;

/** Milliseconds from the owner's next key or click to the first frame in which the terminal shows `text`. */
async function timeToShow(page: Page, text: string, act: () => Promise<void>): Promise<number> {
  const probe = await page.evaluateHandle((text) => {
    const shown = new Promise<number>((resolve, reject) => {
      const started = new AbortController();
      const watch = ({ timeStamp }: Event) => {
        started.abort();
        const look = () => {
          const elapsed = performance.now() - timeStamp;
          if (document.querySelector('.xterm-rows')?.textContent.includes(text)) resolve(elapsed);
          else if (elapsed > 120_000) reject(new Error(`The terminal never showed "${text}"`));
          else requestAnimationFrame(look);
        };
        look();
      };
      for (const type of ['keydown', 'click'])
        addEventListener(type, watch, { capture: true, signal: started.signal });
    });
    return { shown };
  }, text);
  await act();
  return probe.evaluate(({ shown }) => shown);
}

/** The pty turns each line end into two characters. */
const burst = () => logLines(BURST_LINES).replaceAll('\n', '\r\n');

async function burstOnce(page: Page, count: number): Promise<number> {
  await page.locator('.xterm-rows', { hasText: count > 1 ? 'key' : 'bench ready' }).waitFor();
  await page.locator('.xterm-helper-textarea').focus();
  return timeToShow(page, `key ${count}.`, () => page.keyboard.press('x'));
}

async function megabytesPerSecond(page: Page): Promise<number> {
  await delay(SETTLE_MS);
  const times = [];
  while (times.length < BURSTS) times.push(await burstOnce(page, times.length + 1));
  return burst().length / MEGABYTE / (percentile(times, 50) / 1_000);
}

/** One more burst, untimed, while a second view records what arrives. */
async function checkNothingIsLost(page: Page, run: string): Promise<void> {
  const recorder = await page.evaluateHandle(async (run) => {
    const recorder = { text: '' };
    await new Promise((resolve) => {
      const link = skep.attachTerminal(run, ({ type, data }: { type: string; data: string }) => {
        if (type !== 'data') return resolve(null);
        recorder.text += data;
        link.acknowledge(data.length);
      });
    });
    return recorder;
  }, run);
  await burstOnce(page, BURSTS + 1);
  const last = `\rkey ${BURSTS + 1}.`;
  await page.waitForFunction(([{ text }, last]) => text.endsWith(last), [recorder, last] as const);
  if ((await recorder.evaluate(({ text }) => text)) !== burst() + last) throw new Error('Output was lost.');
}

export async function throughputFigures(subject: Subject): Promise<Figure[]> {
  const bare = await opened(bareWindow('bench:burst'), ({ page }) => megabytesPerSecond(page));
  const rate = await opened(subject, async ({ page }) => {
    const runs = await startRuns(page, 'bench:burst', 1);
    await dockTerminal(page, 'bench:burst');
    const rate = await megabytesPerSecond(page);
    await checkNothingIsLost(page, runs[0]!);
    await stopRuns(page, runs);
    return rate;
  });
  const measure = 'Terminal throughput, no byte lost';
  return [{ measure, unit: 'MB/s', skep: rate, bare, target: { leastRatio: 0.9 } }];
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function hugeLogFigures(subject: Subject, opens: number): Promise<Figure[]> {
  return opened(subject, async ({ page }) => {
    const [run] = await startRuns(page, 'bench:echo huge', 1);
    const [, log] = logParts(homeAt(subject.home!).terminals, run!);
    const lines = burst();
    for (let bytes = 0; bytes < 100 * MEGABYTE; bytes += lines.length) appendFileSync(log, lines);

    const tab = page.locator('footer').getByRole('button', { name: 'bench:echo huge' });
    const times = [];
    while (times.length < opens) {
      times.push(await timeToShow(page, 'bench ready', () => tab.click()));
      await tab.click();
      await page.locator('.xterm').waitFor({ state: 'detached' });
    }
    const read = await timed(() => call(page, 'logs.read', { run }));
    const search = await timed(() => call(page, 'logs.find', { run, query: 'not in it' }));
    await stopRuns(page, [run!]);
    rmSync(log);
    return [
      {
        measure: 'Open a terminal, 100 MB log, p95',
        unit: 'ms',
        skep: percentile(times, 95),
        target: { most: 200 },
      },
      { measure: 'First page of that log as text', unit: 'ms', skep: read },
      { measure: 'Search all of that log', unit: 'ms', skep: search },
    ];
  });
}

/** Compares the middle third of the time with the last; in the first, heaps are still finding their size. */
export function levelFigures(subject: Subject, minutes: number): Promise<Figure[]> {
  return opened(subject, async ({ page, pid }) => {
    const runs = await startRuns(page, 'bench:trickle', 16);
    await page.locator('footer').getByRole('button', { name: 'bench:trickle' }).first().click();
    const samples = [];
    while (samples.length < SAMPLES) {
      await delay((minutes * 60_000) / SAMPLES);
      samples.push(await memoryMegabytes(pid));
    }
    await stopRuns(page, runs);
    const middle = percentile(samples.slice(SAMPLES / 3, -SAMPLES / 3), 50);
    const last = percentile(samples.slice(-SAMPLES / 3), 50);
    const measure = `Memory after ${minutes} min, 16 terminals printing`;
    return [
      { measure, unit: 'MB', skep: last },
      {
        measure: 'Its growth over the last third',
        unit: '%',
        skep: 100 * (last / middle - 1),
        target: { most: 2 },
      },
    ];
  });
}
