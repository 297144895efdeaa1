import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isSensitive } from '../../../engine/contract/audit.ts';
import { holdBackend } from '../../../engine/ledger/backend-holds.ts';
import { submit } from '../../../engine/ledger/intents.ts';
import { createRepository } from '../../support/git.ts';
import { until } from '../../support/skep.ts';
import { openLogbook } from './logbook.ts';

const dummy = (prefix = '') => prefix + randomBytes(20).toString('hex');

test("each of the owner's changes is recorded once, with its values", async () => {
  await using book = openLogbook();
  await book.withLedger((ledger) =>
    holdBackend(ledger, { backend: 'claude', cause: 'signed-out', until: null }),
  );
  const engine = await book.start();
  await engine.call('level.set', { level: 1 });
  await engine.call('level.set', { level: 2 });
  await engine.call('level.set', { level: 1, repo: 'acme/web' });
  await engine.call('settings.set', { path: ['confinement'], value: 'off' });
  await engine.call('settings.set', { path: ['confinement'], value: 'off' });
  await engine.call('settings.set', { path: ['confinement'], value: null });
  await expect(engine.call('settings.set', { path: ['level'], value: 9 })).rejects.toThrow();
  await engine.call('settings.set', { path: ['laptop', 'keep_awake'], value: false });
  await engine.call('governor.setCadence', { role: 'scanner', duty: 'queue', mode: 'busy', cadence: '5m' });
  await engine.call('repos.update', { repo: 'acme/api', hosts: ['example.com'], verify: 'npm test' });
  await engine.call('repos.remove', { repo: 'acme/api' });
  await engine.call('governor.pauseRepo', { repo: 'acme/web', paused: true });
  const { repo } = await engine.call('repos.add', { source: createRepository().path });

  const { entries } = await engine.call('audit.search', {});
  const [added, ...rest] = entries.map(
    ({ actor, action, repo, text }) => `${actor} ${action} ${repo}: ${text}`,
  );
  expect(added).toContain(`owner repo.added ${repo}: Added the repository ${repo} (`);
  expect(rest.sort()).toEqual(
    [
      'skep backend.held null: Stopped giving work to claude, because its sign-in or key was refused.',
      'owner level.changed null: Set level to 1.',
      'owner level.changed null: Set level to 2. It was 1.',
      'owner level.changed acme/web: Set repos.acme/web.level to 1.',
      'owner settings.changed null: Set confinement to off.',
      'owner settings.changed null: Removed the setting confinement. It was off.',
      'owner preference.changed null: Set laptop.keep_awake to false.',
      'owner settings.changed null: Set agents.scanner.cadence.busy to 5m.',
      'owner settings.changed acme/api: Set repos.acme/api.hosts to example.com.',
      'owner settings.changed acme/api: Set repos.acme/api.verify. Its value is not recorded.',
      'owner repo.removed acme/api: Removed the repository acme/api.',
      'owner repo.paused acme/web: Paused acme/web.',
    ].sort(),
  );
  expect(await book.texts({ repo: 'acme/api' })).toHaveLength(3);
});

test('an edit of skep.yaml is recorded, also one with a fault or one made while Skep was closed', async () => {
  await using book = openLogbook();
  const engine = await book.start();
  const count = (length: number) => until('the entry', async () => (await book.texts()).length === length);
  book.configure({ limits: { agents: 3 } });
  await count(1);
  writeFileSync(book.home.settingsFile, 'level: 2\nlimits: { agents: many }\n');
  await count(2);
  await engine.close();
  book.configure({ limits: { agents: 4 }, repos: book.repos.toReversed() });
  await (await book.start()).close();
  await book.start();

  expect(await book.texts()).toEqual([
    'Set limits.agents to 4. It was 3. Edited in skep.yaml while Skep was closed.',
    'Did not apply skep.yaml, because line 2 has a fault.',
    'Set limits.agents to 3. Edited in skep.yaml.',
  ]);
});

test('no secret reaches the database, from a text or from the settings', async () => {
  const [held, inCommand, inVariable, inAddress, password, given] = Array.from({ length: 6 }, () => dummy());
  const shaped = [dummy('ghp_'), dummy('sk-ant-api03-')];
  const sha = dummy();
  await using book = openLogbook({ FORGE_TOKEN: held });
  await book.write([
    { text: `Failed at ${sha} with ${held.slice(0, 9)}\n${held.slice(9)}.` },
    {
      text: `Allowed: curl -H "Authorization: Bearer ${given}" https://me:${password}@example.com ${shaped.join(' ')}`,
    },
    { text: `Ran API_KEY=${given} make` },
  ]);
  const engine = await book.start();
  const backend = { kind: 'command', command: ['run', inCommand], env: { model: inVariable } };
  await engine.call('settings.set', { path: ['backends', 'mine'], value: backend });
  await engine.call('settings.set', {
    path: ['gateways', 'near'],
    value: { url: `http://127.0.0.1:9/${inAddress}`, key_env: `a${inAddress}` },
  });
  const texts = await book.texts();
  await engine.close();

  expect(texts).toContain('Set backends.mine.env.model. Its value is not recorded.');
  expect(texts).toContain('Set gateways.near.url to http://127.0.0.1:9/….');
  expect(texts).toContain(`Failed at ${sha} with ${'•'.repeat(9)}\n${'•'.repeat(31)}.`);
  const stored = readFileSync(book.home.database, 'latin1');
  expect(stored).toContain(sha);
  for (const secret of [held.slice(9), inCommand, inVariable, inAddress, password, given, ...shaped])
    expect(stored).not.toContain(secret);
});

test('a write to the forge says what it was about, and what allowed it', async () => {
  await using book = openLogbook();
  await book.withLedger((ledger) => {
    const ask = { repoId: 1, itemId: null, runId: null, actor: 'skep', authority: 'owner' } as const;
    submit(ledger, { ...ask, write: { kind: 'open-issue', title: 'Slow start', body: '' } });
  });
  await book.start();
  await until('the write', async () => (await book.texts()).length === 2);
  expect(await book.texts()).toEqual([
    'Done: open an issue, “Slow start”.',
    'Asked to open an issue, “Slow start”. It is part of work that you asked for.',
  ]);
});

test('sensitivity follows from the action', () => {
  const sensitive =
    'level.changed account.signed-out run.host-allowed pull.cleared merge.approved audit.pruned';
  const ordinary = 'run.turn merge.done comment.pending preference.changed incident.acknowledged app.paused';
  expect(`${ordinary} ${sensitive}`.split(' ').filter(isSensitive)).toEqual(sensitive.split(' '));
});
