// How long the window takes to answer a click on a section, or a key in a search.
import type { Locator, Page } from '@playwright/test';
import { LARGE } from './stores.ts';
import { call, FILLED_HOME } from './subjects.ts';
import type { Vocabulary } from './vocabulary.ts';

const ROWS = 'main [role="gridcell"]';
const PAUSE_MS = 150;

/** What each section shows once it has its data. */
const CONTENT: Record<string, string> = {
  Home: FILLED_HOME,
  Activity: ROWS,
  Inbox: ROWS,
  Runs: ROWS,
  Agents: 'main [role="tabpanel"] section[aria-label]',
  Cost: 'main [role="tabpanel"] :is(tbody tr, .empty)',
  Review: 'main [role="tabpanel"] :is([role="row"], .empty)',
  Governor: 'main section[aria-label="Mode"]',
  'Audit log': ROWS,
  Projects: `main article[aria-label], ${ROWS}`,
};

/** What ends the wait: `selector` matches (below this heading, if one is named), or what it matches changes. */
interface Painted {
  selector: string;
  heading?: string;
  changes?: true;
}

/** Runs in the page. Times the next such event until the end of the first frame that shows its result. */
function watchFrames({ event, selector, heading, changes }: Painted & { event: string }) {
  const probe = { took: null as number | null, stopped: false };
  const read = () => {
    const element = document.querySelector(selector);
    return element && `${element.ariaRowCount} ${element.textContent}`;
  };
  const before = changes && read();
  const isShown = () =>
    changes
      ? read() !== before
      : document.querySelector(selector) &&
        (!heading || document.querySelector('main h1')?.textContent === heading);
  const look = (start: number) =>
    requestAnimationFrame(() => {
      // A task that is queued during a frame runs once that frame has been painted.
      if (isShown()) setTimeout(() => (probe.took = performance.now() - start));
      else if (!probe.stopped) look(start);
    });
  addEventListener(event, ({ timeStamp }) => look(timeStamp), { capture: true, once: true });
  return probe;
}

/** One time in milliseconds, or none if the input was to change something and left it as it was. */
async function timeToPaint(
  page: Page,
  event: string,
  act: () => Promise<void>,
  painted: Painted,
): Promise<number[]> {
  const probe = await page.evaluateHandle(watchFrames, { event, ...painted });
  await act();
  await page.waitForTimeout(PAUSE_MS);
  if (painted.changes) {
    // The engine answers in order, so after this reply the list has had its own, however slow that was.
    await call(page, 'settings.get', {});
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50))));
  } else await page.waitForFunction(({ took }) => took !== null, probe, { timeout: 60_000 });
  const took = await probe.evaluate((probe) => Object.assign(probe, { stopped: true }).took);
  await probe.dispose();
  return took === null ? [] : [took];
}

function openSection(page: Page, heading: string) {
  const selector = CONTENT[heading];
  if (!selector)
    throw new Error(`Say in test/bench/interaction.ts what ${heading} shows once it has its data.`);
  const link = page.getByRole('navigation').locator(`a[href="#${heading.split(' ')[0]!.toLowerCase()}"]`);
  return timeToPaint(page, 'click', () => link.click(), { selector, heading });
}

/** Each section's times. The first, which loads its code, is among them. */
export async function sectionTimes(
  page: Page,
  rounds: number,
  only?: string[],
): Promise<Map<string, number[]>> {
  const names = only ?? (await page.locator('nav[aria-label="Sections"] a .grow').allTextContents());
  // Home is showing, so it comes last.
  const times = new Map([...names.slice(1), names[0]!].map((name): [string, number[]] => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, samples] of times) samples.push(...(await openSection(page, name)));
  }
  return times;
}

function nextQuery({ pick, text, labels }: Vocabulary): string {
  const number = () => pick([...Array(LARGE.items / LARGE.repos).keys()]) + 1;
  return pick([
    () => text(1),
    () => text(2),
    () => text(3),
    () => labels().join(' '),
    () => `#${number()}`,
  ])();
}

async function keyTimes(
  field: Locator,
  painted: Painted | ((typed: string) => Painted),
  keys: number,
  words: Vocabulary,
): Promise<number[]> {
  const page = field.page();
  const times = [];
  while (times.length < keys) {
    await field.fill('');
    await page.waitForTimeout(PAUSE_MS);
    let typed = '';
    for (const key of nextQuery(words)) {
      typed += key;
      const result = typeof painted === 'function' ? painted(typed) : painted;
      const type = () => page.keyboard.type(key);
      // A space changes no result, and would flatter the figure.
      if (key === ' ') await type();
      else times.push(...(await timeToPaint(page, 'keydown', type, result)));
    }
  }
  return times;
}

export async function paletteKeyTimes(page: Page, keys: number, words: Vocabulary): Promise<number[]> {
  await page.keyboard.press('ControlOrMeta+k');
  const times = await keyTimes(
    page.getByRole('combobox', { name: 'Search' }),
    { selector: '#palette-results[aria-busy="false"]' },
    keys,
    words,
  );
  await page.keyboard.press('Escape');
  return times;
}

async function listKeyTimes(page: Page, [section, box, list]: string[], keys: number, words: Vocabulary) {
  await openSection(page, section!);
  const field = page.getByRole('textbox', { name: box });
  const times = await keyTimes(
    field,
    { selector: `main [role="grid"][aria-label="${list}"]`, changes: true },
    keys,
    words,
  );
  // The filter would outlive this launch.
  await field.fill('');
  await page.waitForTimeout(PAUSE_MS);
  return times;
}

const auditAnswer = (typed: string) => `main [data-query=${JSON.stringify(typed)}]`;

/** Each key until its first rows or its "no match", other keys until their full count, and a pattern over the whole log. */
export async function auditTimes(page: Page, keys: number, words: Vocabulary) {
  await openSection(page, 'Audit log');
  const field = page.getByRole('textbox', { name: 'Search the audit log' });
  const shown = (typed: string) => ({ selector: `${auditAnswer(typed)} :is([role="gridcell"], .empty)` });
  const counted = (typed: string) => ({ selector: `${auditAnswer(typed)}[aria-busy="false"]` });
  const firstPage = await keyTimes(field, shown, keys, words);
  const count = await keyTimes(field, counted, Math.ceil(keys / 5), words);
  const pattern = `/${words.text(1)}.*${words.text(1)}$/`;
  const [wholeLog] = await timeToPaint(page, 'input', () => field.fill(pattern), counted(pattern));
  return { firstPage, count, pattern: wholeLog! };
}

export function filterKeyTimes(page: Page, keys: number, words: Vocabulary): Promise<number[]> {
  return listKeyTimes(page, ['Projects', 'Filter items', 'Items'], keys, words);
}

export function activityKeyTimes(page: Page, keys: number, words: Vocabulary): Promise<number[]> {
  return listKeyTimes(page, ['Activity', 'Search Activity', 'Activity'], keys, words);
}
