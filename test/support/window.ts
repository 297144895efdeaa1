// Fixtures and locators for the tests of the window.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { launchApp, type Launched } from './desktop.ts';
import { createRepository, temporaryFolder } from './git.ts';

declare const skep: any;

/** Does what its task's keyword says. With none, it repeats each line that it is given. */
const AGENT = String.raw`
commit() { git add -A && git commit -qm "$1"; }
case "$(cat "$SKEP_PROMPT_FILE")" in
  *WORKFLOW*)
    mkdir -p .github/workflows && echo 'on: push' > .github/workflows/ci.yml
    printf 'let admin = false; // \342\200\256 true\n' > access.js
    printf '\0\1' > blob.bin
    seq 20000 > numbers.txt
    chmod +x README.md
    commit 'Add a workflow' ;;
  *)
    echo draft > notes.txt
    echo listening
    while read -r line; do
      [ "$line" = ask ] && printf '\033[c\033[6n'
      echo "heard <$(printf %s "$line" | tr '\033' '^')>"
    done ;;
esac`;

export const test = base.extend<{
  home: string;
  launch: (env?: Record<string, string>) => Promise<Launched>;
  project: Launched;
}>({
  home: ({}, use) => use(temporaryFolder()),
  launch: async ({ home }, use) => {
    const started: Launched[] = [];
    const errors: string[] = [];
    await use(async (env) => {
      const launched = await launchApp({ home, env });
      launched.page.on('pageerror', (error) => errors.push(error.message));
      launched.page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      started.push(launched);
      return launched;
    });
    for (const { app } of started) await app.close();
    expect(errors).toEqual([]);
  },
  project: async ({ home, launch }, use) => {
    const settings = {
      repos: [{ name: 'acme/api', path: createRepository().path }],
      backends: { mine: { kind: 'command', command: ['sh', '-c', AGENT] } },
      agents: { defaults: { backend: 'mine' } },
    };
    writeFileSync(join(home, 'skep.yaml'), JSON.stringify(settings));
    const launched = await launch();
    await expect(launched.page.getByRole('heading', { name: 'Home', level: 1 })).toBeVisible();
    await use(launched);
  },
});

export const button = (within: Pick<Page, 'getByRole'>, name: string) =>
  within.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name });
export const row = (page: Page, title: string) => page.getByRole('row').filter({ hasText: title });
export const panel = (page: Page) => page.getByRole('complementary', { name: 'Details' });
export const terminal = (page: Page) => page.getByRole('group', { name: 'Terminal' });

export async function call(page: Page, name: string, input: object) {
  const reply = await page.evaluate(([name, input]) => skep.call(name, input), [name, input]);
  expect(reply, reply.message).toMatchObject({ ok: true });
  return reply.value;
}

export async function openIssues(page: Page, ...titles: string[]) {
  for (const title of titles) await call(page, 'items.create', { repo: 'acme/api', title });
}

export async function startTask(page: Page, task: string) {
  await button(page, 'New run').click();
  await page.getByRole('textbox', { name: 'Task' }).fill(task);
  await button(page, 'Start run').click();
}

/** The themes differ only in colour, so the second needs only the rules that look at it. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

export async function expectAccessible(page: Page) {
  // Or a hover's tip would be there in some runs and not in others.
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    // Electron cannot open the blank page that axe's usual mode finishes in.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (colorScheme === 'dark' ? axe.withRules(COLOUR_RULES) : axe).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`),
    );
    expect(found, `axe, ${colorScheme}`).toEqual([]);
  }
}
