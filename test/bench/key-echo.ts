import type { Page } from '@playwright/test';

const TYPING_GAP_MS = { least: 20, spread: 30 };

/** Milliseconds from each key's event until the program's answer to it is in the terminal's rows. */
export async function keyEchoTimes(page: Page, keys: number, random: () => number): Promise<number[]> {
  const rows = page.locator('.xterm-rows', { hasText: 'bench ready' });
  await rows.waitFor();
  await page.locator('.xterm-helper-textarea').focus();
  const probe = await rows.evaluateHandle((element) => {
    const probe = { echoed: Promise.resolve(0) };
    const count = () => /key (\d+)\./.exec(element.textContent)?.[1];
    const onKey = (event: KeyboardEvent) => {
      const before = count();
      probe.echoed = new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error('A key was never echoed')), 60_000);
        const observer = new MutationObserver(() => {
          if (count() === before) return;
          resolve(performance.now() - event.timeStamp);
          observer.disconnect();
          clearTimeout(timer);
        });
        observer.observe(element, { childList: true, subtree: true, characterData: true });
      });
    };
    addEventListener('keydown', onKey, true);
    return Object.assign(probe, { stop: () => removeEventListener('keydown', onKey, true) });
  });

  const times = [];
  while (times.length < keys) {
    await page.keyboard.press('x');
    times.push(await probe.evaluate(({ echoed }) => echoed));
    // Uneven gaps keep the keys out of step with the frames.
    await page.waitForTimeout(TYPING_GAP_MS.least + random() * TYPING_GAP_MS.spread);
  }
  await probe.evaluate(({ stop }) => stop());
  return times;
}
