import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { parse } from 'yaml';
import { codexStandIn, withoutClis } from '../support/codex-sign-in.ts';
import { startGateway } from '../support/gateway.ts';
import { button, call, expectAccessible, link, openIssues, row, terminal, test } from '../support/window.ts';

const settingsIn = (home: string) => parse(readFileSync(join(home, 'skep.yaml'), 'utf8'));
const field = (page: Page, name: string) => page.getByRole('dialog').getByLabel(name, { exact: true });

async function goBySearch(page: Page, name: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Search' }).fill(name);
  await page.getByRole('option', { name }).click();
  await expect(page.getByRole('tab', { name, selected: true })).toBeVisible();
}

test('a role is added, paused, watched, restarted and edited', async ({ project: { page }, home }) => {
  await expect(page.getByRole('region', { name: 'Agents summary' })).toContainText('Idle4');
  await link(page, 'Agents').click();
  await expect(page.getByRole('region', { name: 'quality' })).toContainText('May unaskedRecord findings');
  await expect(button(page.getByRole('region', { name: 'supervisor' }), 'Settings')).toHaveCount(0);
  await expect(page.getByRole('region', { name: 'sec-check' })).toBeHidden();
  await page.getByText('Level 4 opens sec-check.').click();
  await expect(page.getByRole('region', { name: 'sec-check' })).toContainText('Nothing until level 4');
  await button(page, 'Add a role').click();
  await field(page, 'Name').fill('scanner');
  await field(page, 'Prompt').fill('Mind the <b>docs</b>');
  await button(page, 'Add role').click();
  await expect(page.getByRole('alert')).toContainText('is taken');
  await field(page, 'Name').fill('docs');
  await button(page, 'Add role').click();

  const card = page.getByRole('region', { name: 'docs', exact: true });
  await button(card, 'Pause').click();
  await expect(card).toContainText('Starts nothing until you resume it.');
  await openIssues(page, 'Mend the manual');
  await call(page, 'runs.start', { item: 'acme/api#1', role: 'docs' });
  await expect(card).toContainText('Claimsapi#1');
  await expect(button(card, 'Restart')).toBeDisabled();
  await button(card, 'Resume').click();
  await expect(card.getByRole('group', { name: 'Now' })).toContainText('Mend the manual');
  await expect(card.getByRole('group', { name: 'Run figures' })).toBeVisible();
  await expect(page.getByText('1 of 6 roles working')).toBeVisible();
  await expectAccessible(page);

  await goBySearch(page, 'Agent logs');
  await expect(page.getByRole('tabpanel')).toContainText('listening');
  await goBySearch(page, 'Agent activity');
  await expect(row(page, 'docs')).toContainText(/Working.*acme\/api#1 Mend the manual/);
  await expect(row(page, 'scanner')).toContainText('Idle');
  await expectAccessible(page);
  await button(page, 'Actions for docs').click();
  await page.getByRole('menuitem', { name: 'Restart' }).click();
  await expect(page.getByText('Restarted 1 run').first()).toBeVisible();

  await button(page, 'Actions for scanner').click();
  await page.getByRole('menuitem', { name: 'Settings' }).click();
  await field(page, 'Prompt').fill('Be brief.');
  await field(page, 'At a usage limit, turn to').selectOption('codex');
  await field(page, 'Choice 2').selectOption('gemini');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(settingsIn(home).agents).toMatchObject({
    scanner: { prompt: 'Be brief.', fallback: ['codex', 'gemini'] },
    docs: { prompt: 'Mind the <b>docs</b>' },
  });
});

test('with only Codex, one click leads to its sign-in, and a gateway can take its place', async ({
  home,
  launch,
}) => {
  const codex = codexStandIn();
  const backends = { ...withoutClis(), codex: { kind: 'codex', command: [codex.program] } };
  writeFileSync(join(home, 'skep.yaml'), JSON.stringify({ backends }));
  const { page } = await launch({ GOOD: 'sk-dummy-good', BAD: 'sk-dummy-bad' });

  await expect(button(page, 'Use Codex')).toBeVisible();
  await expect(page.getByRole('listitem', { name: 'Gemini' })).toBeHidden();
  expect(readFileSync(codex.starts, 'utf8')).toBe('');
  await button(page, 'Use Codex').click();
  await expect(terminal(page)).toContainText('Enter the code');
  await page.keyboard.type('1234\n');
  await expect(page.getByRole('dialog')).toContainText('The sign-in has ended');
  await button(page, 'Close').click();
  const line = page.getByRole('listitem', { name: 'Codex' });
  await expect(line.getByRole('img', { name: 'Ready' })).toBeVisible();
  await expect(page.getByRole('listitem', { name: 'Claude Code' })).toBeHidden();

  const gateway = await startGateway({ key: 'sk-dummy-good' });
  try {
    await goBySearch(page, 'CLIs and gateways');
    await expect(line).toContainText('9.8.7');
    await button(page, 'Add a gateway').click();
    await field(page, 'Kind').selectOption('vllm');
    await field(page, 'Address').fill(`${gateway.url}/v1`);
    await field(page, 'Where its key is').selectOption('variable');
    await field(page, 'Variable').fill('BAD');
    await button(page, 'Test connection').click();
    await expect(page.getByRole('alert')).toContainText('Wrong key.');
    await field(page, 'Variable').fill('GOOD');
    await button(page, 'Test connection').click();
    await expect(page.getByRole('dialog')).toContainText(/Connected.*Codex, OpenCode/);
    await button(page, 'Add gateway').click();

    await button(page, 'Use with a CLI').click();
    await expect(page.getByRole('dialog')).toContainText('vllm lists 2 models.');
    await field(page, 'CLI').selectOption('claude');
    await expect(page.getByRole('dialog')).toContainText('needs the Anthropic Messages API');
    await field(page, 'CLI').selectOption('codex');
    await field(page, 'Model').fill('big');
    await button(page, 'Save').click();
    await expect(line).toContainText('using the gateway');
    await expectAccessible(page);
    expect(settingsIn(home).backends.codex).toMatchObject({ gateway: 'vllm', model: 'big' });
  } finally {
    await gateway.close();
  }
});
