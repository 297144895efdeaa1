import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, type ElectronApplication } from '@playwright/test';
import { desktopFlags, ROOT } from '../../bin/runtime.js';
import { checkoutRuntime, desktopEnv, launchApp } from '../support/desktop.ts';
import { button, openIssues, panel, test } from '../support/window.ts';

function choose(app: ElectronApplication, label: string) {
  const click = () =>
    app.evaluate(({ Menu }, label) => {
      const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu?.items ?? []);
      items.find((item) => item.label === label)!.click();
    }, label);
  // The sections join the menu once the window has listed them.
  return expect(click).toPass();
}

test('a link navigates from a second instance, from macOS and at a cold start', async ({ home, project }) => {
  const { app, page } = project;
  await openIssues(page, 'The first', 'The second');
  const runtime = checkoutRuntime();
  await promisify(execFile)(runtime, [ROOT, ...desktopFlags(runtime), 'skep://item/acme/api/1'], {
    env: desktopEnv({ SKEP_HOME: home }),
  });
  await expect(panel(page)).toContainText('The first');

  const openUrl = (link: string) =>
    app.evaluate(({ app }, link) => app.emit('open-url', { preventDefault() {} }, link), link);
  await openUrl('skep://section/runs');
  await expect(page.getByRole('heading', { name: 'Runs', level: 1 })).toBeVisible();
  for (const [index, link] of ['skep://call/app.pause?paused=true', 'skep://section/nowhere'].entries()) {
    await openUrl(link);
    await expect(
      page.getByText('That link leads nowhere').filter({ visible: true }).nth(index),
    ).toBeVisible();
  }
  await expect(page.getByRole('heading', { name: 'Runs', level: 1 })).toBeVisible();
  await expect(button(page, 'Pause all')).toBeVisible();
  await app.close();

  const cold = await launchApp({ home, args: ['skep://item/acme/api/2'] });
  await expect(panel(cold.page))
    .toContainText('The second')
    .finally(() => cold.app.close());
});

test('the application menu goes to sections, starts a run, pauses and opens the manual', async ({
  project,
}) => {
  const { app, page } = project;
  await choose(app, 'Cost');
  await expect(page.getByRole('heading', { name: 'Cost', level: 1 })).toBeVisible();
  await choose(app, 'Manual for this section');
  await expect(panel(page)).toContainText('Cost');
  await choose(app, 'Pause all');
  await expect(button(page, 'Resume')).toBeVisible();
  await choose(app, 'Resume');
  await expect(button(page, 'Pause all')).toBeVisible();

  await choose(app, 'New run…');
  await page.getByRole('textbox', { name: 'Task' }).fill('Half a thought');
  await choose(app, 'New issue…');
  await choose(app, 'Runs');
  await expect(page.locator('h1')).toHaveText('Runs');
  await expect(page.getByRole('textbox', { name: 'Task' })).toHaveValue('Half a thought');
});
