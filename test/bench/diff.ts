// A pull request of 20,000 changed lines: how soon it shows, how it scrolls, and what it costs the main process.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronApplication, Page } from '@playwright/test';
import { range, withTimeout } from 'es-toolkit';
import { launchApp } from '../support/desktop.ts';
import { temporaryFolder } from '../support/git.ts';
import { startGitHub } from '../support/github/index.ts';
import { until } from '../support/skep.ts';
import { percentile, type Figure } from './report.ts';
import { call, FILLED_HOME, watchStalls } from './subjects.ts';

const LINES = 20_000;
const SHAPES = { '1 file': 1, '400 files': 400 };
const OPENS = 7;
const FRAMES = 300;
const SETTLE_MS = 5000;
const PATIENCE_MS = 60_000;
const PAUSE_MS = 1500;
const DIFF = '[aria-label="Diff"]';

/** Every line differs between versions, so half of the changed lines are removed and half added. */
function sources(count: number, version: number): Record<string, string> {
  const line = (file: number, at: number) =>
    `export const item${at} = await load('part-${file}', { retries: ${version} }); // Step ${at}\n`;
  const source = (file: number) => range(LINES / 2 / count).map((at) => line(file, at));
  return Object.fromEntries(
    range(count).map((file) => [`of-${count}/part-${file}.ts`, source(file).join('')]),
  );
}

/** Runs in the page. From the next click to the end of the first frame in which each selector matches. */
function timePaints(selectors: string[]) {
  const painted = (selector: string, start: number) =>
    new Promise<number>((resolve) => {
      const look = () =>
        document.querySelector(selector)
          ? setTimeout(() => resolve(performance.now() - start))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  const clicked = new Promise<number>((resolve) =>
    addEventListener('mousedown', ({ timeStamp }) => resolve(timeStamp), { capture: true, once: true }),
  );
  return { times: clicked.then((start) => Promise.all(selectors.map((one) => painted(one, start)))) };
}

/** The times between frames, when each frame scrolls on by `pixels`. */
function frameTimes(page: Page, pixels: number): Promise<number[]> {
  return page.locator(DIFF).evaluate(
    async (scroller, { pixels, frames }) => {
      const stamps: number[] = [];
      while (stamps.length <= frames) {
        await new Promise(requestAnimationFrame);
        stamps.push(performance.now());
        scroller.scrollBy(0, pixels);
      }
      return stamps.slice(1).map((stamp, index) => stamp - stamps[index]!);
    },
    { pixels, frames: FRAMES },
  );
}

async function shapeFigures(app: ElectronApplication, page: Page, shape: string): Promise<Figure[]> {
  const longestStall = await watchStalls(app);
  const opens: number[][] = [];
  while (opens.length < OPENS) {
    // Closed, the panel forgets the diff.
    await page.keyboard.press('Escape');
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('combobox', { name: 'Search' }).fill(shape);
    await page.getByRole('option', { name: shape }).first().click();
    await page.waitForTimeout(PAUSE_MS);
    const probe = await page.evaluateHandle(timePaints, [`${DIFF} .code`, `${DIFF} .ink-keyword`]);
    await page.getByRole('tab', { name: 'Changes' }).click();
    opens.push(await withTimeout(() => probe.evaluate(({ times }) => times), PATIENCE_MS));
  }
  // Plain lines would be cheaper to scroll, so this waits until the last ones have their colours.
  await page.locator(DIFF).evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await page.locator(`${DIFF} .added .changed`).first().waitFor({ timeout: PATIENCE_MS });
  await page.locator(DIFF).evaluate((scroller) => scroller.scrollTo(0, 0));
  const [wheel, dragged] = [await frameTimes(page, 100), await frameTimes(page, 1200)];
  const stall = await longestStall();
  const median = (index: number) =>
    percentile(
      opens.map((times) => times[index]!),
      50,
    );
  const figure = (what: string, skep: number, most?: number): Figure => ({
    measure: `Diff of 20,000 lines in ${shape}: ${what}`,
    unit: 'ms',
    skep,
    target: most ? { most } : undefined,
  });
  return [
    figure('open to first paint', median(0)),
    figure('open to colours', median(1)),
    figure('frame, p95, 5 lines a frame', percentile(wheel, 95)),
    figure('frame, p95, 60 lines a frame', percentile(dragged, 95)),
    figure('longest stall of the main process', stall, 50),
  ];
}

export async function diffFigures(): Promise<Figure[]> {
  const github = await startGitHub();
  try {
    const files = Object.assign({}, ...Object.values(SHAPES).map((count) => sources(count, 1)));
    const repo = await github.createRepo({ name: 'bench/diff', files });
    for (const [title, count] of Object.entries(SHAPES))
      await repo.openPull({ title, files: sources(count, 2) });
    const home = temporaryFolder();
    const forges = { hub: { kind: 'github', token_env: 'HUB_TOKEN', url: github.url } };
    writeFileSync(
      join(home, 'skep.yaml'),
      JSON.stringify({ forges, repos: [{ name: repo.name, forge: 'hub' }] }),
    );
    const { app, page } = await launchApp({ home, env: { HUB_TOKEN: github.token } });
    try {
      await page.locator(FILLED_HOME).waitFor();
      await until('the pull requests', async () => (await call(page, 'items.list', {})).length === 2);
      await page.waitForTimeout(SETTLE_MS);
      const figures: Figure[] = [];
      for (const shape of Object.keys(SHAPES)) figures.push(...(await shapeFigures(app, page, shape)));
      return figures;
    } finally {
      await app.close();
    }
  } finally {
    await github.stop();
  }
}
