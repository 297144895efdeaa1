import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { AgentSignal, Session, SessionLink } from '../../engine/backends/backend.ts';
import type { CliSetup } from '../../engine/backends/cli.ts';
import { copilot } from '../../engine/backends/copilot/copilot.ts';
import { CopilotSession, readHistory } from '../../engine/backends/copilot/session.ts';
import { readConversation } from '../../engine/backends/gemini/conversation.ts';
import { gemini } from '../../engine/backends/gemini/gemini.ts';
import { lendSignIn } from '../../engine/backends/gemini/payment.ts';
import { GeminiSession } from '../../engine/backends/gemini/session.ts';
import { readTelemetry } from '../../engine/backends/gemini/telemetry.ts';
import { readJson, replaceFile, replaceJson } from '../../engine/backends/run-files.ts';
import { locateInstallation } from '../../engine/config/installation.ts';

const NARROW = 'github_pat_dummy_narrow';
const WIDE = 'github_pat_dummy_wide';
const OLLAMA = { name: 'local', kind: 'ollama', url: 'http://127.0.0.1:11434', key: null } as const;

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'skep-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function setupWith(more: Partial<CliSetup> = {}): CliSetup {
  const folders = { signInFolder: newFolder(), ownHome: newFolder() };
  return {
    label: 'It',
    installation: locateInstallation(),
    ownerEnv: {},
    configured: {},
    gateway: null,
    ...folders,
    ...more,
  };
}

describe('how Copilot CLI pays', () => {
  test('no token is taken unasked, and none that may write to repositories at all', async () => {
    const setup = setupWith({ ownerEnv: { COPILOT_GITHUB_TOKEN: NARROW, GH_TOKEN: WIDE } });
    const given = (configured: Record<string, string>) => copilot.pay({ ...setup, configured });
    expect(await given({})).toBeNull();
    await expect(given({ GH_TOKEN: WIDE })).rejects.toThrow(/never hands GH_TOKEN.*Copilot Requests/);
    await expect(given({ COPILOT_GITHUB_TOKEN: WIDE })).rejects.toThrow(/also your GH_TOKEN/);
    const other = fc.tuple(fc.constantFrom('gho_', 'ghp_', 'ghu_', 'ghs_', 'x'), fc.string());
    await fc.assert(
      fc.asyncProperty(other, async (parts) => {
        await expect(given({ COPILOT_GITHUB_TOKEN: parts.join('') })).rejects.toThrow(
          /not a fine-grained token/,
        );
      }),
      { seed: 1, numRuns: 30 },
    );
    expect((await given({ COPILOT_GITHUB_TOKEN: NARROW, GITHUB_TOKEN: WIDE }))?.env).toEqual({
      COPILOT_GITHUB_TOKEN: NARROW,
    });
  });

  test('a gateway gets no GitHub token', async () => {
    const configured = {
      COPILOT_GITHUB_TOKEN: NARROW,
      GH_TOKEN: WIDE,
      COPILOT_PROVIDER_API_KEY: 'for-another',
    };
    const payment = await copilot.pay(setupWith({ gateway: OLLAMA, configured }));
    expect(payment?.hosts).toEqual(['127.0.0.1:11434']);
    expect(JSON.stringify(payment)).not.toMatch(/github_pat|for-another/);
  });

  test('the sign-in keeps only a token that GitHub knows and that reaches nothing private', async () => {
    const asked: unknown[] = [];
    const server = createServer(({ headers: { authorization } }, response) => {
      asked.push(authorization);
      const body = { [`Bearer ${NARROW}`]: '[]', [`Bearer ${WIDE}`]: '[{"private":true}]' }[authorization!];
      response.writeHead(body ? 200 : 401).end(body ?? '{}');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const setup = setupWith({ configured: { COPILOT_PROVIDER_BASE_URL: OLLAMA.url } });
    const env = copilot.ownEnvironment(setup);
    const args = [
      join(setup.installation.resources, copilot.signIn.script!),
      `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ];
    const paste = (text: string) =>
      new Promise<string>((resolve) =>
        execFile(process.execPath, args, { env }, (_error, stdout) => resolve(stdout)).stdin!.end(text),
      );

    const refused = await paste(`gho_dummy\ngithub_pat_unknown\n${WIDE}\n`);
    expect(refused).toMatch(/not a fine-grained.*does not know.*private repositories/s);
    expect(asked).toHaveLength(2);
    expect(existsSync(env.SKEP_TOKEN_FILE!)).toBe(false);

    expect(await paste(` ${NARROW}\n`)).not.toContain(NARROW);
    if (process.platform !== 'win32') expect(statSync(env.SKEP_TOKEN_FILE!).mode & 0o77).toBe(0);
    const payment = await copilot.pay(setup);
    expect(payment?.env).toEqual({ COPILOT_GITHUB_TOKEN: NARROW });
    expect(payment?.isSignIn).toBe(false);
  });
});

describe('Gemini CLI', () => {
  const CREDENTIALS = '.gemini/oauth_creds.json';

  test("no key beats the sign-in, and one run's refresh touches no other (F18)", async () => {
    expect(await gemini.pay(setupWith({ ownerEnv: { GEMINI_API_KEY: 'dummy' } }))).toBeNull();
    const setup = setupWith({ configured: { GEMINI_API_KEY: 'dummy' } });
    expect((await gemini.pay(setup))?.hosts).toEqual(['generativelanguage.googleapis.com:443']);

    const signIn = { access_token: 'old', refresh_token: 'lasting' };
    const kept = await replaceJson(setup.signInFolder, CREDENTIALS, signIn);
    const payment = (await gemini.pay(setup))!;
    expect(payment.env).not.toHaveProperty('GEMINI_API_KEY');
    expect(payment.isSignIn).toBe(false);
    const [one, other] = [newFolder(), newFolder()];
    for (const folder of [one, other]) await lendSignIn(setup, folder, payment);
    await replaceJson(one, CREDENTIALS, { ...signIn, access_token: 'new' });
    expect(await readJson(other, CREDENTIALS)).toEqual(signIn);
    expect(JSON.parse(readFileSync(kept, 'utf8'))).toEqual(signIn);
  });

  test('a gateway that does not speak its protocol is refused with the remedy', async () => {
    await expect(gemini.pay(setupWith({ gateway: OLLAMA }))).rejects.toThrow(/Put LiteLLM in front/);
  });

  test.each([
    [400, 'API key not valid. Please pass a valid API key.', 'main', { cause: 'signed-out' }],
    [429, 'Your quota will reset after 1h2m3s.', 'main', { cause: 'limit', resetsAt: 3_723_000 }],
    [429, 'Please retry in 12.5s.', 'subagent', { cause: 'limit', resetsAt: 12_500 }],
    [429, 'Too many', 'main', { cause: 'limit' }],
    [429, 'Too many', 'utility_router', null],
    [500, 'Please log in', 'main', null],
  ])('a %i that says "%s" to its %s request', (status_code, error, role, expected) => {
    const event = { 'event.name': 'gemini_cli.api_error', 'event.timestamp': new Date(0).toISOString() };
    expect(readTelemetry({ attributes: { ...event, status_code, error, role } })).toHaveProperty(
      'refusal',
      expected && { type: 'failed', ...expected },
    );
  });

  test('a prompt that it took back after an error is remembered, and one that the owner cancelled is not', async () => {
    const said = (id: string, type: string, text: string) => ({ id, type, content: [{ text }] });
    const read = async (...records: object[]) => {
      const folder = newFolder();
      const lines = records.map((record) => `${JSON.stringify(record)}\n`).join('');
      await replaceFile(folder, '.gemini/tmp/app/chats/session-1.jsonl', lines);
      return readConversation(folder);
    };
    const first = [said('0', 'user', '<session_context>'), said('1', 'user', 'Do it')];
    const second = [
      ...first,
      said('2', 'gemini', 'Done'),
      said('3', 'user', 'Once more'),
      { $rewindTo: '3' },
    ];
    expect(await read(...first, { $rewindTo: '1' })).toMatchObject({ canResume: false });
    expect(await read(...second)).toMatchObject({ canResume: true, forgotten: null, lastReply: 'Done' });
    expect(await read(...second, said('4', 'error', '401'))).toMatchObject({ forgotten: 'Once more' });
  });
});

test("an expired sign-in is known from the CLI's own start-up, and not from an agent's words (F5)", async () => {
  const signalsAt = async (title: string, text: string, follow: (link: SessionLink) => Session) => {
    const signals: AgentSignal[] = [];
    await follow({
      emit: (signal) => signals.push(signal),
      look: async () => ({ title, text, printedAt: 1 }),
    }).check();
    return signals;
  };
  const folder = newFolder();
  const history = await readHistory(folder, 'none');
  const ofCopilot = (link: SessionLink) => new CopilotSession(link, history);
  const ofGemini = (link: SessionLink) => new GeminiSession(link, folder, 'none.json', null);
  const signedOut = [{ type: 'failed', cause: 'signed-out' }];

  const unchecked = 'Authentication token found but could not be validated.\n';
  const refused = `${unchecked}GitHub returned: Bad credentials\n`;
  expect(await signalsAt('', refused, ofCopilot)).toEqual(signedOut);
  expect(await signalsAt('', refused.replace(/^/gm, '   '), ofCopilot)).toEqual([]);
  expect(await signalsAt('', `${unchecked}Failed to fetch PAT user login`, ofCopilot)).toEqual([]);
  expect(await signalsAt('', 'Enter the authorization code: \n', ofGemini)).toEqual(signedOut);
  expect(await signalsAt('◇  Ready', 'Enter the authorization code: \n', ofGemini)).toEqual([]);
});
