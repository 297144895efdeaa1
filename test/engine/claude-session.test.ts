import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { AgentSignal } from '../../engine/backends/backend.ts';
import { claude } from '../../engine/backends/claude/claude.ts';
import type { CliSetup } from '../../engine/backends/cli.ts';
import { plant, scratchFolder } from '../support/processes.ts';

const STAYS = new AbortController().signal;

async function bench(transcript?: string) {
  const [folder, workspace, sessionId] = [scratchFolder(), scratchFolder(), randomUUID()];
  const file = join(folder, 'projects', 'one', `${sessionId}.jsonl`);
  if (transcript !== undefined) plant(file, transcript);
  const promptFile = plant(join(workspace, 'prompt.md'), 'The whole task. Carry on.');
  const turn = {
    workspace,
    runFolder: workspace,
    promptFile,
    followUp: 'Carry on.',
    sessionId,
    model: null,
    effort: null,
  };
  const payment = { description: '', env: {}, hosts: [], isSignIn: true };
  const { args, follow } = await claude.start(
    {} as CliSetup,
    { ...turn, serverUrl: 'http://127.0.0.1:1', token: 'dummy' },
    folder,
    payment,
  );
  const signals: AgentSignal[] = [];
  const session = follow({
    emit: (signal) => signals.push(signal),
    look: async () => ({ title: '', text: '', printedAt: null }),
  });
  const hook = (hook_event_name: string, more = {}, gone = STAYS) =>
    session.receive('event', { hook_event_name, ...more }, gone);
  return { args, file, folder, signals, session, hook };
}

test('a transcript that a crash left empty is replaced, and the whole prompt is given again', async () => {
  const { args, file } = await bench('');
  expect(args).toContain('--session-id');
  expect(args.at(-1)).toBe('The whole task. Carry on.');
  expect(existsSync(file)).toBe(false);
});

test("asks come one at a time, and another sub-agent's work does not withdraw one", async () => {
  const { signals, hook } = await bench();
  const hungUp = new AbortController();
  const first = hook(
    'PermissionRequest',
    { tool_name: 'Bash', tool_input: { command: 'one' } },
    hungUp.signal,
  );
  const second = hook('PermissionRequest', { tool_name: 'Write', tool_input: { file_path: '../outside' } });
  await hook('PreToolUse', { tool_name: 'Read' });
  expect(signals).toMatchObject([{ ask: { text: 'Bash: one' } }]);
  hungUp.abort();
  expect(await first).toEqual({});
  const shown = signals.at(-1) as Extract<AgentSignal, { type: 'asks' }>;
  expect(shown.ask.text).toBe('Write: ../outside');
  shown.reply!('anything but yes');
  expect(await second).toMatchObject({ hookSpecificOutput: { decision: { behavior: 'deny' } } });
  expect(signals.at(-1)).toEqual({ type: 'working' });
});

test.each([
  ['echo a >> .npmrc', true],
  ['mkdir -p web/.husky && chmod +x web/.husky/*', true],
  ['echo a >> ~/.bashrc', false],
  ['cat .npmrc; rm -rf ~', false],
])("the CLI's own caution about `%s` is waived: %s", async (command, isWaived) => {
  const { signals, hook } = await bench();
  void hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command }, permission_suggestions: [] });
  expect(signals.map(({ type }) => type)).toEqual(isWaived ? [] : ['asks']);
});

test("the status line gives a subscription's windows", async () => {
  const { signals, session } = await bench();
  const rate_limits = { five_hour: { used_percentage: 42, resets_at: 1_800_000_000 }, seven_day: null };
  await session.receive('status', { rate_limits }, STAYS);
  expect(signals).toEqual([
    { type: 'windows', windows: [{ name: '5 hours', usedPercent: 42, resetsAt: 1.8e12 }] },
  ]);
});

test('anything else that is posted means nothing', async () => {
  const { signals, session } = await bench();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('event', 'telemetry', 'status', 'other'),
      fc.jsonValue(),
      async (channel, payload) => {
        expect(await session.receive(channel, payload, STAYS)).toEqual({});
      },
    ),
    { seed: 2 },
  );
  expect(signals).toEqual([]);
});
