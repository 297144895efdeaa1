// Activity on the large store: how soon a change shows, and how the list scrolls while it keeps changing.
import type { ElectronApplication, Page } from '@playwright/test';
import { activityKeyTimes, sectionTimes } from './interaction.ts';
import { percentile, type Figure } from './report.ts';
import { call, watchStalls } from './subjects.ts';
import type { Vocabulary } from './vocabulary.ts';

declare const skep: any;

const SCROLLER = '[role="grid"][aria-label="Activity"] .body';
const CHANGES_A_SECOND = 50;
const SORT_MS = 2000;
const PAUSE_MS = 400;
/** Pixels a frame, and for how many frames. The second covers all 10,000 rows. */
const SCROLLS = { 'by wheel': [100, 600], 'end to end': [1300, 400] } as const;

/** Runs in the page. From asking for a hold, which is before it is stored, to the end of the frame that shows it. */
async function timeHold(item: string): Promise<number> {
  const row = document.querySelector(`[aria-label="Select ${item}"]`)!.closest('[role="row"]')!;
  const start = performance.now();
  const held = skep.call('items.hold', { item });
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - start > 30_000) throw new Error(`The hold on ${item} never showed.`);
  } while (!row.querySelector('.marker')!.textContent.includes('On hold'));
  await new Promise((painted) => setTimeout(painted));
  const took = performance.now() - start;
  const reply = await held;
  if (!reply.ok) throw new Error(reply.message);
  return took;
}

async function sortBy(page: Page, name: string) {
  await page.getByRole('button', { name: 'Sort:' }).click();
  await page.getByRole('menuitem', { name }).click();
  await page.waitForTimeout(SORT_MS);
}

async function paintTimes(page: Page, count: number): Promise<number[]> {
  // In this order, which takes more work than the usual one, a held row stays where it is.
  await sortBy(page, 'Newest');
  const names = await page.getByRole('checkbox').evaluateAll((boxes) => boxes.map((box) => box.ariaLabel!));
  const times = [];
  while (times.length < count) {
    const item = names[times.length % 10]!.replace('Select ', '');
    times.push(await page.evaluate(timeHold, item));
    await call(page, 'items.release', { item });
    await page.waitForTimeout(PAUSE_MS);
  }
  await sortBy(page, 'Needs you first');
  return times;
}

/**
 * Runs in the page. Each change is undone by a later one. Four in five pin a row that is in view, or unpin it. The fifth
 * holds or releases one anywhere, which goes through the outbox and reorders the list.
 */
async function scrollUnderChange(
  scroller: Element,
  { pixels, frames, rate, anywhere }: { pixels: number; frames: number; rate: number; anywhere: string[] },
) {
  const replies: Promise<{ ok: boolean; message?: string }>[] = [];
  let pinned: string | null = null;
  function change() {
    const turn = replies.length;
    if (turn % 5 === 4) {
      const item = anywhere[Math.floor(turn / 10) % anywhere.length];
      return replies.push(skep.call(turn % 10 === 4 ? 'items.hold' : 'items.release', { item }));
    }
    const boxes = scroller.querySelectorAll('[role="checkbox"]');
    const item = pinned ?? boxes[boxes.length - 1]?.ariaLabel!.replace('Select ', '') ?? anywhere[0]!;
    replies.push(skep.call('governor.pin', { item, pinned: !pinned }));
    pinned = pinned ? null : item;
  }
  const start = performance.now();
  const timer = setInterval(
    () => {
      while (replies.length < ((performance.now() - start) * rate) / 1000) change();
    },
    1000 / rate / 2,
  );

  const stamps: number[] = [];
  let gaps = 0;
  while (stamps.length <= frames) {
    await new Promise(requestAnimationFrame);
    stamps.push(performance.now());
    const { scrollTop, clientHeight, scrollHeight } = scroller;
    const rowHeight = scrollHeight / (Number(scroller.parentElement!.ariaRowCount) - 1);
    const lowest = Math.floor((scrollTop + clientHeight - 1) / rowHeight);
    if (!scroller.querySelector(`[aria-rowindex="${lowest + 2}"]`)) gaps++;
    scroller.scrollBy(0, pixels);
  }
  clearInterval(timer);
  while (replies.length % 10 !== 0) change();
  const refused = (await Promise.all(replies)).find(({ ok }) => !ok);
  if (refused) throw new Error(refused.message);
  return {
    times: stamps.slice(1).map((stamp, index) => stamp - stamps[index]!),
    gapShare: gaps / stamps.length,
    reached: (replies.length * 1000) / (performance.now() - start),
  };
}

export async function activityFigures(
  app: ElectronApplication,
  page: Page,
  { opens, keys, words }: { opens: number; keys: number; words: Vocabulary },
): Promise<Figure[]> {
  const open: { ref: string; stage: string }[] = await call(page, 'items.list', {});
  const free = open.filter(({ stage }) => stage === 'actionable');
  const anywhere = Array.from({ length: 200 }, () => words.pick(free).ref);
  const figure = (what: string, skep: number, most?: number, unit = 'ms'): Figure => ({
    measure: `Activity, large store: ${what}`,
    unit,
    skep,
    target: most ? { most } : undefined,
  });

  const longestStall = await watchStalls(app);
  const opened = (await sectionTimes(page, opens, ['Home', 'Activity'])).get('Activity')!;
  const figures = [
    figure('open, p95', percentile(opened, 95), 100),
    figure('key in its search, p95', percentile(await activityKeyTimes(page, keys, words), 95), 50),
    figure('change stored to row painted, p95', percentile(await paintTimes(page, opens), 95), 50),
  ];
  await page.locator(SCROLLER).hover();
  for (const [name, [pixels, frames]] of Object.entries(SCROLLS)) {
    await page.locator(SCROLLER).evaluate((scroller) => scroller.scrollTo(0, 0));
    await page.waitForTimeout(PAUSE_MS);
    const { times, gapShare, reached } = await page
      .locator(SCROLLER)
      .evaluate(scrollUnderChange, { pixels, frames, rate: CHANGES_A_SECOND, anywhere });
    figures.push(
      figure(`scrolling ${name}, frame, median`, percentile(times, 50)),
      figure(`scrolling ${name}, frame, p95`, percentile(times, 95)),
      figure(`scrolling ${name}, frames that lack a row`, 100 * gapShare, undefined, '%'),
      figure(`scrolling ${name}, changes made`, reached, undefined, 'a second'),
    );
  }
  return [...figures, figure('longest stall of the main process', await longestStall(), 50)];
}
