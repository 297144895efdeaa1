import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type ElectronApplication } from '@playwright/test';
import { callEngine } from '../../engine/cli/client.ts';
import { createRepository } from '../support/git.ts';
import { speakersSkipReason, startSpeakers, toneFile } from '../support/speakers.ts';
import { button, call, expectAccessible, openIssues, test } from '../support/window.ts';

/** A pitch that only that sound has. */
const [BELL, CHORD, BUZZ, OWN] = [880, 784, 210, 2_500];

const skipReason = speakersSkipReason();
test.skip(skipReason !== null, skipReason ?? '');

let speakers: Awaited<ReturnType<typeof startSpeakers>>;
test.beforeEach(async ({ home }) => {
  speakers = await startSpeakers();
  const settings = {
    repos: [{ name: 'acme/api', path: createRepository().path }],
    backends: {
      mine: { kind: 'command', command: ['sh', '-c', `skep tool report_blocker '{"reason":"Which?"}'`] },
    },
    agents: { defaults: { backend: 'mine' } },
    sound: { volume: 100 },
  };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
});
test.afterEach(() => speakers.stop());

const pagesOf = (app: ElectronApplication) =>
  app.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((one) => one.getURL().split('/').at(-1)),
  );

const openDialog = (app: ElectronApplication) =>
  app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!
      .items[0]!.submenu!.items.find(({ label }) => label.startsWith('Notifications'))!
      .click(),
  );

test('sound is off until asked for, and then is heard with the window closed', async ({ home, launch }) => {
  const { app, page } = await launch(speakers.env);
  await call(page, 'repos.sync', { repo: 'acme/api' });
  await openIssues(page, 'In silence');
  await openDialog(app);
  await page.getByRole('tab', { name: 'Sound' }).click();
  await expect(page.getByText('Built in: two bells')).toBeVisible();
  expect([speakers.isSilent(), await pagesOf(app)]).toEqual([true, ['index.html']]);

  await page.getByLabel('Play sounds').check();
  const all = await speakers.hear(BUZZ);
  expect(Math.min(all(BELL), all(CHORD))).toBeGreaterThan(0.1);

  await page.close();
  await expect.poll(() => pagesOf(app), { message: 'the player to go' }).toEqual([]);
  await callEngine('items.create', { repo: 'acme/api', title: 'Heard' }, home);
  expect((await speakers.hear(BUZZ))(BELL)).toBeLessThan(0.05);
  await callEngine('runs.start', { repo: 'acme/api', task: 'Choose' }, home);
  expect((await speakers.hear(BELL))(BELL)).toBeGreaterThan(0.1);
});

test("the owner's file plays at the chosen volume; a bad one is refused, and reset undoes it", async ({
  home,
  launch,
}, info) => {
  const { app, page } = await launch(speakers.env);
  await openDialog(app);
  await page.getByRole('tab', { name: 'Sound' }).click();
  const line = page.getByRole('listitem', { name: 'Merged' });
  async function choose(name: string, buffer: Buffer) {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(line, 'Choose file…').click(),
    ]);
    await chooser.setFiles({ name, mimeType: 'audio/wav', buffer });
  }
  async function preview(hertz: number) {
    await button(line, 'Play').click();
    return speakers.hear(hertz);
  }

  const tone = toneFile(OWN);
  await choose('full.wav', Buffer.concat([tone], 4 * 2 ** 20));
  await expect(line).toContainText('full.wav');
  await choose('large.wav', Buffer.concat([tone], 4 * 2 ** 20 + 1));
  await expect(line.getByRole('alert')).toContainText('large.wav is larger than 4 MB');
  for (const [name, buffer] of Object.entries({
    'text.wav': Buffer.from('Not a sound'),
    'empty.wav': Buffer.alloc(0),
  })) {
    await choose(name, buffer);
    await expect(line.getByRole('alert')).toContainText(`${name} is not a sound that Skep can play`);
  }
  expect(speakers.isSilent()).toBe(true);
  await page.screenshot({ path: info.outputPath('sound.png') });
  await expectAccessible(page);

  expect((await preview(OWN))(OWN)).toBeCloseTo(0.5, 1);
  await page.getByLabel('Volume').fill('50');
  await expect.poll(async () => (await call(page, 'settings.get', {})).sound.volume).toBe(50);
  expect((await preview(OWN))(OWN)).toBeCloseTo(0.125, 1);

  writeFileSync(join(home, 'sounds/merged.json'), JSON.stringify({ name: 'full.wav', base64: 'AAAA' }));
  await preview(CHORD);
  await expect(line).toContainText('full.wav cannot be played');
  await button(line, 'Reset to built-in').click();
  await expect(line).toContainText('Built in: a rising chord');
});
