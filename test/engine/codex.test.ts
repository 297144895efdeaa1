import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { parse } from 'smol-toml';
import { afterAll, describe, expect, test } from 'vitest';
import type { AgentSignal, Turn } from '../../engine/backends/backend.ts';
import type { CliSetup } from '../../engine/backends/cli.ts';
import { configFile } from '../../engine/backends/codex/config.ts';
import { pay } from '../../engine/backends/codex/payment.ts';
import { Renewals } from '../../engine/backends/codex/renewal.ts';
import { readHistory, Rollouts } from '../../engine/backends/codex/rollouts.ts';
import { CodexSession } from '../../engine/backends/codex/session.ts';
import { startChatGpt } from '../support/chatgpt.ts';
import { removeTemporaryFolders, temporaryFolder } from '../support/git.ts';

afterAll(removeTemporaryFolders);

const event = (type: string, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
const item = (fields: object) => event('item_completed', { item: fields });
const PROMPTED = [event('task_started'), item({ type: 'UserMessage' })];
const failed = (info: unknown) => event('task_complete', { error: { codex_error_info: info } });
const used = (id: string) => ({
  type: 'token_usage_record',
  payload: {
    response_id: id,
    model: 'm',
    usage: { input_tokens: 10, cached_input_tokens: 4, output_tokens: 2 },
  },
});

function thread(folder: string, meta = {}) {
  const id = randomUUID();
  const day = join(folder, 'sessions/2027/01/02');
  mkdirSync(day, { recursive: true });
  let ordinal = 0;
  const write = (...records: object[]) =>
    appendFileSync(
      join(day, `rollout-${id}.jsonl`),
      records.map((record) => `${JSON.stringify({ ordinal: ordinal++, ...record })}\n`).join(''),
    );
  write({ type: 'session_meta', payload: { id, ...meta } });
  return { id, write };
}

/** Gives a function that returns the signals since it was last called. */
async function follow(folder: string) {
  const signals: AgentSignal[] = [];
  const rollouts = new Rollouts(folder);
  const link = {
    emit: (signal: AgentSignal) => void signals.push(signal),
    look: () => Promise.resolve({ title: '', text: '', printedAt: null }),
  };
  const session = new CodexSession(link, rollouts, (await readHistory(rollouts)).usage, null);
  return async () => (await session.check(), signals.splice(0));
}

describe('rollout files', () => {
  test("an earlier process's usage is told again, but not its ending", async () => {
    const folder = temporaryFolder();
    const main = thread(folder);
    expect((await readHistory(new Rollouts(folder))).thread).toBeNull();
    main.write(...PROMPTED, used('a'), failed('usage_limit_exceeded'));
    thread(folder, { parent_thread_id: main.id }).write(...PROMPTED);
    expect((await readHistory(new Rollouts(folder))).thread).toBe(main.id);
    const usage = { key: 'a', model: 'm', input: 6, output: 2, cacheRead: 4, cacheWrite: 0 };
    expect(await (await follow(folder))()).toEqual([{ type: 'usage', usage }]);
  });

  test.each([
    [{ http_connection_failed: { http_status_code: 401 } }, 'signed-out'],
    ['unauthorized', 'signed-out'],
    [{ response_too_many_failed_attempts: { http_status_code: 429 } }, 'limit'],
    [{ http_connection_failed: { http_status_code: null } }, 'other'],
    ['context_window_exceeded', 'other'],
  ])('the error %j means %s', async (info, cause) => {
    const folder = temporaryFolder();
    const news = await follow(folder);
    thread(folder).write(failed(info));
    expect(await news()).toEqual([{ type: 'failed', cause }]);
  });

  test('a usage limit lasts until its spent window resets', async () => {
    const folder = temporaryFolder();
    const news = await follow(folder);
    const primary = { used_percent: 100, window_minutes: 300, resets_at: 2_000 };
    const secondary = { used_percent: 40, window_minutes: 10_080, resets_at: 9_000 };
    thread(folder).write(
      event('token_count', { rate_limits: { primary, secondary } }),
      failed('usage_limit_exceeded'),
    );
    const windows = [
      { name: '5 hours', usedPercent: 100, resetsAt: 2_000_000 },
      { name: '1 week', usedPercent: 40, resetsAt: 9_000_000 },
    ];
    expect(await news()).toEqual([
      { type: 'windows', windows },
      { type: 'failed', cause: 'limit', resetsAt: 2_000_000 },
    ]);
  });

  test('an interrupt waits for the owner, until the next prompt (F11)', async () => {
    const folder = temporaryFolder();
    const news = await follow(folder);
    const main = thread(folder);
    main.write(...PROMPTED, event('turn_aborted'));
    expect(await news()).toMatchObject([{ type: 'working' }, { type: 'waiting' }]);
    main.write(...PROMPTED);
    expect(await news()).toEqual([{ type: 'working' }]);
  });

  test("a turn ends with its last sub-agent, whose copy of the parent's history says nothing (F11)", async () => {
    const folder = temporaryFolder();
    const news = await follow(folder);
    const main = thread(folder);
    const child = thread(folder, { parent_thread_id: main.id, subagent_history_start_ordinal: 2 });
    const spawned = item({ type: 'SubAgentActivity', kind: 'started', agent_thread_id: child.id });
    main.write(...PROMPTED, spawned, event('task_complete', { last_agent_message: 'Done' }));
    child.write(failed('usage_limit_exceeded'));
    expect(await news()).toEqual([{ type: 'working' }, { type: 'working', inBackground: true }]);
    child.write(event('task_started'), failed('context_window_exceeded'));
    expect(await news()).toEqual([{ type: 'turn-ended', message: 'Done' }]);
  });
});

describe('paying', () => {
  const SIGN_IN = JSON.stringify({ tokens: { access_token: 'dummy', refresh_token: 'dummy' } });
  const setUp = (more: Partial<CliSetup> = {}) =>
    ({
      ownerEnv: { OPENAI_API_KEY: 'owner' },
      configured: {},
      signInFolder: temporaryFolder(),
      ownHome: temporaryFolder(),
      gateway: null,
      ...more,
    }) as CliSetup;

  test('a key is used only once it is named, and never goes to a gateway', async () => {
    const configured = { OPENAI_API_KEY: 'named' };
    expect(await pay(setUp())).toBeNull();
    expect(await pay(setUp({ configured }))).toMatchObject({
      env: configured,
      hosts: ['api.openai.com:443'],
    });
    const gateway = { name: 'mine', kind: 'ollama', url: 'http://127.0.0.1:11434', key: null } as const;
    expect((await pay(setUp({ configured, gateway })))!.env).toEqual({
      OPENAI_BASE_URL: `${gateway.url}/v1`,
    });
    await expect(pay(setUp({ configured: { ...configured, OPENAI_BASE_URL: 'nowhere' } }))).rejects.toThrow(
      'http://',
    );
  });

  test('a new sign-in replaces a link that a run left, and does not write through it', async () => {
    const setup = setUp({ configured: { OPENAI_API_KEY: 'named', CODEX_API_KEY: 'named' } });
    const [outside, shared] = [join(temporaryFolder(), 'profile'), join(setup.signInFolder, 'auth.json')];
    writeFileSync(outside, 'mine');
    symlinkSync(outside, shared);
    writeFileSync(join(setup.ownHome, 'auth.json'), SIGN_IN);
    for (const payment of await Promise.all([pay(setup), pay(setup)]))
      expect([payment!.isSignIn, payment!.env]).toEqual([true, {}]);
    expect(readFileSync(outside, 'utf8')).toBe('mine');
    expect(lstatSync(shared).isFile()).toBe(true);
    expect(existsSync(join(setup.ownHome, 'auth.json'))).toBe(false);
  });
});

test('a refresh token is spent once, however many runs ask, and a refusal is passed on (F18)', async () => {
  const chatGpt = await startChatGpt(() => '');
  const renewals = new Renewals(`${chatGpt.url}/oauth/token`);
  async function renew(serial: number) {
    const reply = await renewals.answer({
      grant_type: 'refresh_token',
      refresh_token: `dummy-refresh-${serial}`,
    });
    return reply.ok ? (await reply.json()).refresh_token : reply.status;
  }
  expect([...(await Promise.all([renew(0), renew(0)])), await renew(0)]).toEqual(
    Array(3).fill('dummy-refresh-1'),
  );
  expect(chatGpt.log).toMatchObject({ renewals: 1, rejected: [] });
  chatGpt.revoke();
  expect(await renew(1)).toBe(401);
  chatGpt.signIn();
  expect(await renew(1)).toBe('dummy-refresh-2');
  await expect(renewals.answer({ grant_type: 'authorization_code' })).rejects.toThrow();
});

test("any workspace's path is one key in the settings", async () => {
  const payment = { description: '', env: {}, hosts: [], isSignIn: true };
  const trusted = fc.property(fc.string({ unit: 'binary' }), (name) => {
    const { projects } = parse(configFile({ workspace: `/${name}` } as Turn, payment, {}));
    expect(Object.keys(projects!)).toEqual([`/${name}`]);
  });
  await fc.assert(trusted, { seed: 1 });
});
