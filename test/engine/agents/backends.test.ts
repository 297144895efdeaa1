import { readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { createHome } from '../../../engine/config/home.ts';
import { codexStandIn, withoutClis } from '../../support/codex-sign-in.ts';
import { startGateway } from '../../support/gateway.ts';
import { until } from '../../support/skep.ts';
import { startOwner } from '../accounts/owner.ts';

type Owner = Awaited<ReturnType<typeof startOwner>>;

function onlyCodex(more: object = {}) {
  const { program, starts } = codexStandIn();
  return { starts, backends: { ...withoutClis(), codex: { kind: 'codex', command: [program], ...more } } };
}

const codexOf = async (owner: Owner) =>
  (await owner.call('backends.list', { versions: false })).find(({ id }) => id === 'codex')!;
const released = (owner: Owner) => until('the release', async () => (await codexOf(owner)).hold === null);

/** Starts Skep again as if a run had been refused. The conformance suite covers the refusal itself. */
async function held(owner: Owner, { cause = 'signed-out', ends = null as number | null, env = {} } = {}) {
  await owner.close();
  const db = new Database(createHome(owner.home).database);
  db.prepare('replace into backend_holds values (?, ?, ?, ?)').run('codex', cause, Date.now(), ends);
  db.close();
  const again = await startOwner({ home: owner.home, keychain: owner.keychain, env });
  expect((await codexOf(again)).hold).toMatchObject({ cause });
  return again;
}

async function signIn(owner: Owner, code: string) {
  const { terminal } = await owner.call('backends.signIn', { backend: 'codex' });
  let [shown, live] = ['', true];
  const link = owner.engine.attachTerminal(terminal, (event) => {
    if ('data' in event) shown += event.data;
    if (event.type === 'live') live = event.live;
  });
  await until('the question', () => shown.includes('Enter the code'));
  link.write(`${code}\r`);
  await until('the end', () => !live);
  link.close();
}

test('someone with only Codex is told so, no CLI is started, and one call makes it the default', async () => {
  const { backends, starts } = onlyCodex();
  const owner = await startOwner({
    settings: { backends, agents: { defaults: { model: 'opus' }, scanner: { effort: 'max' } } },
  });
  const agentChecks = async () =>
    (await owner.call('app.doctor', { repos: false })).filter(({ id }) => id.startsWith('backend:'));
  expect(await agentChecks()).toMatchObject([
    { id: 'backend:claude', remedy: expect.stringContaining('use Codex') },
  ]);
  expect((await owner.call('agents.list', {}))[0]).toMatchObject({ state: 'missing' });

  await owner.call('backends.makeDefault', { backend: 'codex' });
  expect((await owner.call('agents.list', {}))[0]).toMatchObject({
    state: 'signed-out',
    backend: { id: 'codex' },
    model: null,
    effort: null,
  });
  expect(await agentChecks()).toMatchObject([{ id: 'backend:codex', state: 'warning' }]);
  expect(readFileSync(starts, 'utf8')).toBe('');
  expect((await owner.call('backends.list', {})).find(({ inUse }) => inUse)!.detail).toContain('9.8.7');
});

test('only a sign-in that succeeds releases a refused backend', async () => {
  const settings = { backends: onlyCodex().backends, agents: { defaults: { backend: 'codex' } } };
  const owner = await held(await startOwner({ settings }));
  await signIn(owner, '0000');
  expect(await codexOf(owner)).toMatchObject({ state: 'signed-out', hold: { cause: 'signed-out' } });
  await signIn(owner, '1234');
  await released(owner);
  expect((await owner.call('agents.list', {}))[0]).toMatchObject({ state: 'idle' });
});

test('a hold outlasts other changes and a restart, and ends with a change to how it pays', async () => {
  const { url, close } = await startGateway();
  onTestFinished(close);
  const env = { DESK: 'sk-dummy-old' };
  const settings = {
    backends: onlyCodex({ gateway: 'desk' }).backends,
    gateways: { desk: { url, key_env: 'DESK' } },
    agents: { defaults: { backend: 'codex' } },
  };
  let owner = await held(await startOwner({ settings, env }), { env });
  await owner.call('settings.set', { path: ['level'], value: 3 });
  await owner.close();
  owner = await startOwner({ home: owner.home, env });
  expect((await owner.call('agents.list', {}))[0]).toMatchObject({ state: 'signed-out' });
  await owner.close();
  owner = await startOwner({ home: owner.home, env: { DESK: 'sk-dummy-new' } });
  await released(owner);

  const gateway = { gateway: 'desk', kind: 'compatible', url } as const;
  for (const mend of [
    () => owner.call('gateways.save', { ...gateway, key: 'sk-dummy-stored' }),
    () => owner.call('gateways.save', { ...gateway, key: 'sk-dummy-renewed' }),
    () => owner.call('settings.set', { path: ['gateways', 'desk', 'kind'], value: 'litellm' }),
    () => owner.call('backends.configure', { backend: 'codex', model: 'big' }),
    () => owner.call('backends.tryAgain', { backend: 'codex' }),
  ]) {
    owner = await held(owner, { cause: 'limit', ends: Date.now() + 3_600_000, env });
    expect((await owner.call('agents.list', {}))[0]).toMatchObject({ state: 'limit' });
    await mend();
    await released(owner);
  }
});
