// The two things that are measured, and how the benchmark drives them.
import { join } from 'node:path';
import type { ElectronApplication, Page } from '@playwright/test';
import { checkoutRuntime, launchApp, launchElectron, type Launched } from '../support/desktop.ts';
import { temporaryFolder } from '../support/git.ts';
import { AGENT } from './stores.ts';

declare const skep: any;

/** The counts are there, and so is the list of repositories. */
export const FILLED_HOME = 'body:has([aria-label="Overview"]) [aria-label="Projects summary"] .numeric';

export interface Subject {
  launch(): Promise<Launched>;
  /** Matches once the first screen shows its content. */
  filled: string;
  /** Skep's SKEP_HOME. */
  home?: string;
}

export function bareWindow(terminalTask?: string): Subject {
  const args = [join(import.meta.dirname, 'bare/main.js'), `--user-data-dir=${temporaryFolder()}`];
  const env = {
    HOME: temporaryFolder(),
    BARE_COMMAND: terminalTask ? JSON.stringify([...AGENT, terminalTask]) : '',
  };
  return { launch: () => launchElectron(checkoutRuntime(), args, env), filled: 'h1' };
}

export function skepOn(home: string): Subject {
  const env = { HOME: temporaryFolder() };
  return { launch: () => launchApp({ home, env }), filled: FILLED_HOME, home };
}

/** Opens the subject, waits for its content, and closes it after use. */
export async function opened<Result>(
  subject: Subject,
  use: (session: {
    app: ElectronApplication;
    page: Page;
    pid: number;
    launchMs: number;
  }) => Result | Promise<Result>,
): Promise<Result> {
  const started = Date.now();
  const { app, page } = await subject.launch();
  try {
    // Checked at every frame, and timed in the page: a locator polls too seldom.
    const seenAt = await page.waitForFunction(
      (selector) => document.querySelector(selector) && Date.now(),
      subject.filled,
      { timeout: 90_000 },
    );
    return await use({
      app,
      page,
      pid: app.process().pid!,
      launchMs: Number(await seenAt.jsonValue()) - started,
    });
  } finally {
    await app.close();
  }
}

/** Watches the main process's event loop. What it returns ends that, and gives the longest stall in milliseconds. */
export async function watchStalls(app: ElectronApplication) {
  const delays = await app.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    histogram.enable();
    return histogram;
  });
  return () => delays.evaluate((histogram) => (histogram.disable(), histogram.max / 1e6));
}

export async function call(page: Page, name: string, input: object) {
  const reply = await page.evaluate(([name, input]) => skep.call(name, input), [name, input]);
  if (!reply.ok) throw new Error(`${name}: ${reply.message}`);
  return reply.value;
}

/** Starts real runs, one after another, and waits until the program in each has printed. */
export async function startRuns(page: Page, task: string, count: number): Promise<string[]> {
  const runs: string[] = [];
  while (runs.length < count) {
    const { run } = await call(page, 'runs.start', { repo: 'bench/repo-0', task });
    await page.evaluate(
      (run) =>
        new Promise<void>((resolve, reject) => {
          const timer = setTimeout(() => reject(new Error(`Run ${run} printed nothing`)), 120_000);
          const link = skep.attachTerminal(run, ({ data = '' }) => {
            link.acknowledge(data.length);
            if (!/bench ready|log line/.test(data)) return;
            link.close();
            clearTimeout(timer);
            resolve();
          });
        }),
      run,
    );
    runs.push(run);
  }
  return runs;
}

export async function stopRuns(page: Page, runs: string[]): Promise<void> {
  for (const run of runs) await call(page, 'runs.stop', { run });
}

export async function dockTerminal(page: Page, task: string): Promise<void> {
  await page.locator('footer').getByRole('button', { name: task }).first().click();
  await page.locator('.xterm-rows', { hasText: 'bench ready' }).waitFor();
}
