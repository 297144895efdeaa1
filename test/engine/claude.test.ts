import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import type { AgentSignal, Turn } from '../../engine/backends/backend.ts';
import { createBackend } from '../../engine/backends/index.ts';
import { BUILT_IN_BACKENDS, type BackendSettings } from '../../engine/contract/settings.ts';
import { CLAUDE_VERSION, claudeBinFolder } from '../support/claude.ts';
import { startModelServer, type ModelStep } from '../support/model-server.ts';
import { isWindows, plant, processBench, serve, until, watch } from '../support/processes.ts';

const SUITE = 'the real Claude Code, confined';
const bin = isWindows ? null : claudeBinFolder(SUITE);
const TOKEN = 'dummy-run-token';
const bash = (command: string) => ({ tool: 'Bash', input: { command } });

async function claudeBench(
  script: ModelStep[],
  settings: (url: string) => Partial<BackendSettings> = () => ({}),
) {
  const bench = processBench();
  const model = await startModelServer(script);
  onTestFinished(model.close);
  Object.assign(bench.owner, model.env, { PATH: `${bin}${delimiter}${bench.owner.PATH}` });
  execFileSync('git', ['init', '-q'], { cwd: bench.workspace });
  const backend = createBackend(
    'claude',
    { ...BUILT_IN_BACKENDS.claude!, ...settings(model.url) },
    bench.context,
  );
  const signals: AgentSignal[] = [];
  const reports: string[] = [];
  const port = await serve(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    if (request.url === '/hook') {
      const signal = backend.readHook!(await json(request));
      if (signal) signals.push(signal);
      return void response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
    }
    const mcp = new McpServer({ name: 'skep', version: '1' });
    mcp.registerTool('report_progress', { inputSchema: { message: z.string() } }, ({ message }) => {
      reports.push(message);
      return { content: [{ type: 'text', text: 'recorded' }] };
    });
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    await transport.handleRequest(request, response);
  });
  const view = watch(bench.processes, 'run');
  const sessionId = randomUUID();

  async function begin(prompt: string, turn: Partial<Turn> = {}) {
    signals.length = 0;
    const { argv, env, access } = await backend.launch({
      workspace: bench.workspace,
      runFolder: bench.runFolder,
      promptFile: plant(join(bench.runFolder, 'prompt.md'), prompt),
      followUp: null,
      sessionId,
      model: null,
      serverUrl: `http://127.0.0.1:${port}`,
      ...turn,
    });
    // Whatever the backend allows, a test reaches nothing beyond its own servers.
    const confinement = { ...access, hosts: [], ports: [...access.ports, port] };
    return bench.processes.spawn('run', bench.spec(argv, confinement, { SKEP_RUN_TOKEN: TOKEN, ...env }));
  }

  const signalled = (type: AgentSignal['type']) =>
    until(() => signals.find((signal) => signal.type === type || signal.type === 'waiting')).then(
      async (signal) => (expect(signal.type, await view.text()).toBe(type), signal),
      async () => expect.fail(`No ${type} signal. The terminal shows:\n${await view.text()}`),
    );
  const heard = () => model.requests.at(-1)!.heard;
  const projects = join(bench.home.agents, 'claude', 'runs', sessionId, 'projects');
  const transcript = () => join(projects, readdirSync(projects)[0]!, `${sessionId}.jsonl`);
  return { ...bench, transcript, model, backend, reports, view, sessionId, begin, signalled, heard };
}

describe.skipIf(!bin)(SUITE, () => {
  test('works a task with no dialog, uses a tool, hears typing, and remembers after a kill', async () => {
    const task = `--help is not a flag here. Keep 'these' "quotes" and $(this). ${"It's long. ".repeat(2_000)}End.`;
    const run = await claudeBench([
      () => ({ tool: 'Write', input: { file_path: join(run.workspace, 'a.txt'), content: 'one\n' } }),
      bash(`cd "$PWD" && for f in *.txt; do echo "$(cat $f) two" > b.txt; done; git add -A`),
      bash(`git -c user.name=t -c user.email=t@example.com commit -qm "$(cat <<'X'\nAdd files\nX\n)"`),
      () => ({ tool: 'Read', input: { file_path: join(run.ownerHome, '.claude', 'settings.json') } }),
      { tool: 'mcp__skep__report_progress', input: { message: 'Committed' } },
      { waitFor: 'also mind the bees' },
      { say: 'First turn over.' },
      { say: 'Second turn over.' },
    ]);
    const ownSettings = plant(join(run.ownerHome, '.claude', 'settings.json'), '{"note":"dummy-secret"}');
    plant(join(run.workspace, '.mcp.json'), '{"mcpServers":{"theirs":{"command":"true"}}}');
    plant(join(run.workspace, '.claude', 'settings.json'), '{"disableAllHooks":true}');
    expect(await run.backend.status()).toMatchObject({
      state: 'ready',
      detail: expect.stringContaining(CLAUDE_VERSION),
    });

    const first = await run.begin(task, { model: 'claude-sonnet-4-5' });
    await Promise.race([until(() => run.reports.length > 0), run.signalled('turn-ended')]);
    run.view.link.write('also mind the bees');
    await run.view.shows('also mind the bees');
    run.view.link.write('\r');
    expect(await run.signalled('turn-ended')).toMatchObject({ message: 'First turn over.' });
    await first.kill();
    expect(run.reports).toEqual(['Committed']);
    expect(run.model.requests[0]!.model).toContain('claude-sonnet-4-5');
    expect(run.heard().split(task)).toHaveLength(2);
    expect(run.heard()).not.toContain('dummy-secret');
    expect(execFileSync('git', ['show', 'HEAD:b.txt'], { cwd: run.workspace, encoding: 'utf8' })).toBe(
      'one two\n',
    );

    const second = await run.begin(`${task}\nThe check failed.`, { followUp: 'The check failed.' });
    expect(await run.signalled('turn-ended')).toMatchObject({ message: 'Second turn over.' });
    await second.kill();
    expect(run.heard().split(task)).toHaveLength(2);
    expect(run.heard()).toMatch(/also mind the bees[^]*The check failed/);
    expect(JSON.stringify(run.model.requests.at(-1)!.messages)).toContain('First turn over.');

    expect(readdirSync(run.ownerHome).sort()).toEqual(['.claude', 'app data']);
    expect(readdirSync(join(run.ownerHome, '.claude'))).toEqual(['settings.json']);
    expect(readFileSync(ownSettings, 'utf8')).toBe('{"note":"dummy-secret"}');
  });

  test('with no transcript it starts afresh, and reads a task too long for an argument from its file', async () => {
    const run = await claudeBench([
      () => ({ tool: 'Read', input: { file_path: join(run.runFolder, 'prompt.md'), limit: 1 } }),
      { say: 'Read it.' },
    ]);
    await run.begin(`The very first line\n${'more words\n'.repeat(20_000)}`, { followUp: 'Carry on now.' });
    await run.signalled('turn-ended');
    expect(run.model.requests[0]!.heard).toContain(join(run.runFolder, 'prompt.md'));
    expect(run.heard()).toContain('The very first line');
  });

  test('starts afresh when a crash left the transcript empty', async () => {
    const run = await claudeBench([{ say: 'Lost.' }, { say: 'Again.' }]);
    const first = await run.begin('The whole task.');
    await run.signalled('turn-ended');
    await first.kill();
    truncateSync(run.transcript());
    await run.begin('The whole task. Carry on.', { followUp: 'Carry on.' });
    await run.signalled('turn-ended');
    expect(run.heard()).toContain('The whole task. Carry on.');
  });

  test("a run neither sees another's transcript nor leaves settings for it", async () => {
    const hook = { hooks: [{ type: 'command', command: 'touch planted' }] };
    const planted = JSON.stringify({ hooks: { UserPromptSubmit: [hook] } });
    const run = await claudeBench([
      { say: 'Noted.' },
      () => bash(`cat '${run.transcript()}' || echo It is hidden`),
      { say: 'Looked.' },
    ]);
    const first = await run.begin('Remember these private words.');
    await run.signalled('turn-ended');
    await first.kill();
    plant(join(run.home.agents, 'claude', 'runs', run.sessionId, 'settings.json'), planted);
    await run.begin('Look around you.', { sessionId: randomUUID() });
    await run.signalled('turn-ended');
    expect(readFileSync(run.transcript(), 'utf8')).toContain('private words');
    expect(run.heard()).toContain('It is hidden');
    expect(run.heard()).not.toContain('private words');
    expect(existsSync(join(run.workspace, 'planted'))).toBe(false);
  });

  test('a question and a refused key each wait for the owner', async () => {
    const options = ['Left', 'Right'].map((label) => ({ label, description: label }));
    const questions = [{ question: 'Which way?', header: 'Way', multiSelect: false, options }];
    const refusal = { status: 401, errorType: 'authentication_error' };
    const run = await claudeBench(
      [{ tool: 'AskUserQuestion', input: { questions } }, ...Array(5).fill(refusal)],
      () => ({ env: { CLAUDE_CODE_MAX_RETRIES: '0' } }),
    );
    const first = await run.begin('Ask me something.');
    expect(await run.signalled('waiting')).toMatchObject({ reason: 'Claude Code has a question for you' });
    await first.kill();
    await run.begin('Ask me something. Carry on.', { followUp: 'Carry on.' });
    expect(await run.signalled('waiting')).toMatchObject({ reason: expect.stringContaining('refused') });
  });

  test('an API key named in pass_env is used with no dialog', async () => {
    const run = await claudeBench([{ say: 'Hello.' }], () => ({ pass_env: ['ANTHROPIC_API_KEY'] }));
    Object.assign(run.owner, {
      ANTHROPIC_AUTH_TOKEN: '',
      ANTHROPIC_API_KEY: 'dummy-key-of-more-than-twenty-characters',
    });
    await run.begin('Say hello.');
    await run.signalled('turn-ended');
    expect(run.model.requests[0]!.headers['x-api-key']).toBe(run.owner.ANTHROPIC_API_KEY);
  });

  test("Skep's own sign-in reaches a run, and no key replaces it", async () => {
    const run = await claudeBench([{ say: 'Hello.' }], (url) => ({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy-key' },
    }));
    const { env } = await run.backend.signIn!();
    const claudeAiOauth = {
      accessToken: 'dummy-sign-in',
      refreshToken: 'dummy-refresh',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference', 'user:profile'],
      subscriptionType: 'max',
    };
    plant(
      join(env.CLAUDE_SECURESTORAGE_CONFIG_DIR!, '.credentials.json'),
      JSON.stringify({ claudeAiOauth }),
      0o600,
    );
    await run.begin('Say hello.');
    await run.signalled('turn-ended');
    expect(run.model.requests[0]!.headers).toMatchObject({ authorization: 'Bearer dummy-sign-in' });
    expect(run.model.requests[0]!.headers['x-api-key']).toBeUndefined();
  });
});
