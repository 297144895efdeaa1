import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import type { AgentSignal } from '../../engine/backends/backend.ts';
import type { CliSetup } from '../../engine/backends/cli.ts';
import { chooseModel } from '../../engine/backends/opencode/config.ts';
import { refusalSignal } from '../../engine/backends/opencode/events.ts';
import { choosePayment } from '../../engine/backends/opencode/payment.ts';
import { OpenCodeSession } from '../../engine/backends/opencode/session.ts';
import { locateInstallation } from '../../engine/config/installation.ts';
import { removeTemporaryFolders, repositoryAt, temporaryFolder } from '../support/git.ts';

afterAll(removeTemporaryFolders);

const OLLAMA = { name: 'local', kind: 'ollama', url: 'http://127.0.0.1:11434', key: null } as const;
const oauth = (token: string) => ({ type: 'oauth', refresh: token, access: token, expires: 0 });

function setUp(logins: object, more: Partial<CliSetup> = {}) {
  const setup: CliSetup = {
    label: 'OpenCode',
    installation: locateInstallation(),
    ownerEnv: { OPENAI_API_KEY: 'dummy-unnamed' },
    configured: {},
    ownHome: temporaryFolder(),
    signInFolder: temporaryFolder(),
    gateway: null,
    ...more,
  };
  repositoryAt(setup.ownHome).write({ 'data/opencode/auth.json': JSON.stringify(logins) });
  return {
    setup,
    shared: () => JSON.parse(readFileSync(join(setup.signInFolder, 'auth.json'), 'utf8')),
    writeAsRun: (value: object) =>
      repositoryAt(setup.signInFolder).write({ 'auth.json': JSON.stringify(value) }),
  };
}

describe('paying', () => {
  test('goes by gateway, then sign-in, then a named key, and never by an unnamed one', async () => {
    const [logins, configured] = [{ openai: oauth('dummy') }, { ANTHROPIC_API_KEY: 'dummy-named' }];
    const paid = (...args: Parameters<typeof setUp>) => choosePayment(setUp(...args).setup);
    const byGateway = await paid(logins, { configured, gateway: OLLAMA });
    expect(byGateway).toMatchObject({ providers: ['gateway'], hosts: ['127.0.0.1:11434'], isSignIn: false });
    const bySignIn = await paid(logins, { configured });
    expect(bySignIn).toMatchObject({ providers: ['openai'], isSignIn: true });
    expect([byGateway!.env, bySignIn!.env]).toEqual([{}, {}]);
    expect(await paid({}, { configured })).toMatchObject({ providers: ['anthropic'], env: configured });
    expect(await paid({})).toBeNull();
  });

  test.each([
    ['github-copilot', { type: 'api', key: 'gho_dummy' }],
    ['github-copilot', oauth('ghp_dummy')],
    ['github-models', { type: 'api', key: 'a'.repeat(40) }],
    ['gitlab', oauth('dummy')],
    ['other', { type: 'api', key: 'github_pat_dummy' }],
    ['https://example.test', { type: 'wellknown', key: 'TOKEN', token: 'dummy' }],
  ])('keeps an unsafe login for %s from runs', async (provider, login) => {
    await expect(choosePayment(setUp({ [provider]: login }).setup)).rejects.toThrow('Sign in again');
    const { setup, shared } = setUp({ [provider]: login, openai: oauth('dummy') });
    expect((await choosePayment(setup))!.description).toContain(`without ${provider}`);
    expect(shared()).toEqual({ openai: oauth('dummy') });
  });

  test('keeps a token that a run renewed, and drops a login that a run added', async () => {
    const copilot = { 'github-copilot': oauth('gho_dummy') };
    const { setup, shared, writeAsRun } = setUp({ openai: oauth('first'), ...copilot });
    await choosePayment(setup);
    writeAsRun({ openai: oauth('renewed'), ...copilot, groq: { type: 'api', key: 'planted' } });
    expect((await choosePayment(setup))!.providers).toEqual(['openai', 'github-copilot']);
    expect(shared()).toEqual({ openai: oauth('renewed'), ...copilot });
  });
});

test("a model's provider is found, or asked for", () => {
  const [{ setup }, { setup: local }] = [setUp({}), setUp({}, { gateway: OLLAMA })];
  expect(chooseModel(local, 'gateway/a', ['gateway'])).toEqual({
    providerID: 'gateway',
    modelID: 'gateway/a',
  });
  expect(chooseModel(setup, 'xai/a/b', ['groq', 'xai'])).toEqual({ providerID: 'xai', modelID: 'a/b' });
  expect(() => chooseModel(setup, 'a', ['groq', 'xai'])).toThrow('provider/model');
  expect(() => chooseModel(local, null, ['gateway'])).toThrow('needs a model');
});

test("a limit's end is read from a subscription's reply or a date, and is otherwise unknown", () => {
  const limit = (more: object) => refusalSignal({ statusCode: 429, ...more });
  expect(limit({ responseBody: '{"error":{"resets_at":5}}' })).toMatchObject({ resetsAt: 5000 });
  expect(limit({ responseHeaders: { 'retry-after': new Date(9000).toUTCString() } })).toMatchObject({
    resetsAt: 9000,
  });
  expect(limit({ responseBody: 'Slow down' })).toEqual({ type: 'failed', cause: 'limit' });
  expect(refusalSignal({ statusCode: 503 })).toBeNull();
});

test('the prompt is handed out once, and an error that OpenCode gets past does not end the turn', async () => {
  const signals: AgentSignal[] = [];
  const turn = { title: 'Task', task: 'Do it', followUp: null, gatewayProvider: 'gateway' };
  const look = async () => ({ title: '', text: '', printedAt: null });
  const session = new OpenCodeSession({ emit: (signal) => signals.push(signal), look }, turn);
  expect([await session.receive('turn', {}), await session.receive('turn', {})]).toEqual([
    { turn },
    { turn: null },
  ]);

  const post = (type: string, more: object) =>
    session.receive('event', { type, properties: { sessionID: 's', ...more }, refusal: null });
  await post('session.status', { status: { type: 'busy' } });
  await post('session.error', { error: { name: 'ContextOverflowError', data: {} } });
  await post('message.updated', { info: { id: 'm', sessionID: 's', modelID: 'a', finish: 'stop' } });
  await post('session.status', { status: { type: 'idle' } });
  await post('session.status', { status: { type: 'busy' } });
  await post('session.error', { error: { name: 'APIError', data: { statusCode: 400 } } });
  await post('session.status', { status: { type: 'idle' } });
  expect(signals.filter(({ type }) => type !== 'working')).toEqual([
    { type: 'turn-ended', message: null },
    { type: 'failed', cause: 'other' },
  ]);
});
