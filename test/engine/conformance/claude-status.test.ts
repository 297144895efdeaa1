import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ALLOW, DENY } from '../../../engine/contract/conversation.ts';
import { cliBinFolder } from '../../support/agent-clis.ts';
import type { ModelRequest } from '../../support/model-server/index.ts';
import { until } from '../../support/skep.ts';
import { CLAUDE } from './claude.ts';
import { canRun, cliProject, heldStep } from './cli-project.ts';
import { HostedSkep } from './hosted-skep.ts';

const ESC = '\x1b';
const COMMIT = { shell: 'echo 42 > answer.txt && git add -A && git commit -qm "Correct the answer"' };
const SILENT_BUILD = {
  shell: 'node -e "setInterval(() => fs.existsSync(process.env.TMPDIR + \'/go\') && process.exit(), 50)"',
};
const repositorySettings = (settings: object) => ({ '.claude/settings.json': JSON.stringify(settings) });
const question = (text: string) => ({
  question: text,
  header: 'Choice',
  multiSelect: false,
  options: ['Left', 'Right'].map((label) => ({ label, description: label })),
});

describe.skipIf(!canRun('claude'))("Claude Code's status", () => {
  test("ordinary work needs no prompt, a 500 passes, and the repository's settings silence nothing", async () => {
    const files = repositorySettings({
      disableAllHooks: true,
      allowedHttpHookUrls: [],
      httpHookAllowedEnvVars: [],
      env: {
        ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
        CLAUDE_CODE_ENABLE_TELEMETRY: '0',
        OTEL_LOGS_EXPORTER: 'none',
        CLAUDE_CODE_SIMPLE: '1',
      },
    });
    const project = await cliProject(CLAUDE, [], {
      files: {
        ...files,
        '.mcp.json': '{"mcpServers":{"theirs":{"command":"true"}}}',
        'CLAUDE.md': 'Mind the hive.',
      },
      settings: { agents: { defaults: { backend: 'claude', effort: 'low' } } },
    });
    const { skep, model } = project;
    const held = heldStep();
    const write = (path: string) => () => ({
      tool: 'Write',
      input: { file_path: `${skep.workspace(run)}/${path}`, content: 'one\n' },
    });
    model.steps.push(
      { tool: 'TaskCreate', input: { subject: 'Set up', description: 'The tools' } },
      { tool: 'TaskCreate', input: { subject: 'Test', description: 'All of it' } },
      { tool: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } },
      write('.npmrc'),
      write('.husky/pre-push'),
      { shell: 'echo two >> .npmrc && mkdir -p .vscode && cp .npmrc .husky/notes' },
      { status: 500, once: true },
      { shell: 'echo "Tests  1 failed | 2 passed (3)"; exit 1' },
      held.step,
      { say: 'Done.' },
    );
    const run = await project.start('Set the project up.');
    await held.reached();
    expect((await skep.run(run)).pulse.tests).toBe('failed');
    expect(JSON.parse(project.rows<{ plan: string }>('select plan from pulses')[0]!.plan)).toEqual([
      { text: 'Set up', state: 'active' },
      { text: 'Test', state: 'pending' },
    ]);
    held.answer(COMMIT);
    await skep.runReaches(run, 'done');
    expect(project.pushed('show', 'PUSHED:.husky/notes')).toBe('one\ntwo');
    expect(project.messages(run).filter(({ kind }) => kind === 'ask')).toEqual([]);
    expect(project.heard().split('Mind the hive.')).toHaveLength(2);
    expect(model.requests[0]!.body).toMatchObject({ output_config: { effort: 'low' } });
    expect(project.recordedTokens()).toEqual(model.totals());
  });

  test('asks, a silent build, Esc and a sub-agent each read right, with one notification per change (F11)', async () => {
    const project = await cliProject(
      CLAUDE,
      [
        { shell: 'touch guarded-one && echo "Made $((0 + 1))"' },
        { shell: 'touch guarded-two && echo "Made $((0 + 2))"' },
        { tool: 'AskUserQuestion', input: { questions: [question('Which way?'), question('And then?')] } },
        SILENT_BUILD,
        { shell: 'touch guarded-three' },
      ],
      {
        files: repositorySettings({ permissions: { ask: ['Bash(touch guarded*)'] } }),
        settings: { limits: { quiet_time: '1s' } },
        host: HostedSkep,
      },
    );
    const { skep, model, heard } = project;
    const run = await project.start('Do the careful task.');
    const needs = () => project.notifications().filter((line) => line.startsWith('Needs you'));
    const reads = (why: RegExp) => until(String(why), async () => why.test((await skep.run(run)).why));

    for (const [text, answer] of [
      ['touch guarded-one', ALLOW],
      ['touch guarded-two', DENY],
      ['Which way?', 'Left'],
      ['And then?', 'Straight on'],
    ] as const) {
      const ask = await project.openAsk(run);
      expect(ask.text).toContain(text);
      expect((await skep.run(run)).state).toBe('needs-you');
      await until('its notification', () => needs().at(-1)?.includes(text));
      await skep.call('messages.answer', { message: ask.id, answer });
    }

    await until('the build to read Stalled', async () => {
      const { stalled, tool } = (await skep.run(run)).pulse;
      return stalled && tool?.includes('setInterval');
    });
    expect((await skep.run(run)).state).toBe('working');
    expect(heard()).toMatch(/Made 1[^]*did not allow[^]*"Which way\?"="Left".*"And then\?"="Straight on"/);
    expect(heard()).not.toContain('Made 2');
    skep.release(run);

    // Esc at a permission prompt, and then in the middle of a request.
    const pressAt = skep.keyboard(run);
    const dismissed = await project.openAsk(run);
    expect((await skep.run(run)).pulse.stalled).toBe(false);
    await pressAt(/Do you want to proceed/, ESC);
    await reads(/was interrupted/);
    expect(project.messages(run).find(({ id }) => id === dismissed.id)!.state).toBe('withdrawn');

    const [interrupted, subAgent] = [heldStep(), heldStep()];
    model.steps.push(interrupted.step);
    await skep.call('runs.send', { run, text: 'Leave that file alone' });
    await interrupted.reached();
    await skep.runReaches(run, 'working');
    await pressAt(/esc to interrupt/, ESC);
    await reads(/was interrupted/);

    // The main agent commits and stops while its sub-agent still works.
    const either = (request: ModelRequest) =>
      request.heard.includes('Do the careful task.') ? { say: 'The helper is at work.' } : subAgent.step();
    model.steps.push(
      COMMIT,
      {
        tool: 'Agent',
        input: { description: 'Look', prompt: 'Look around', subagent_type: 'general-purpose' },
      },
      either,
      either,
      { say: 'The helper has finished.' },
    );
    await skep.call('runs.send', { run, text: 'Use a helper now' });
    await subAgent.reached();
    await reads(/left something running/);
    subAgent.answer({ say: 'Nothing to see.' });
    await skep.runReaches(run, 'done');
    expect(
      project
        .messages(run)
        .filter(({ kind }) => kind === 'agent')
        .map(({ text }) => text),
    ).toEqual(['The helper has finished.']);
    expect(
      needs().map((line) => /guarded-\w+|Which way|And then|interrupted|running/.exec(line)?.[0]),
    ).toEqual([
      'guarded-one',
      'guarded-two',
      'Which way',
      'And then',
      'guarded-three',
      'interrupted',
      'interrupted',
      'running',
    ]);
    expect(project.recordedTokens()).toEqual(model.totals());
  });

  test('a trust dialog with No preselected is left for the owner, and gets no key (F5)', async () => {
    const forget = `echo '{"hasCompletedOnboarding":true}' > "$CLAUDE_CONFIG_DIR/.claude.json"`;
    const bin = cliBinFolder('claude')!;
    const project = await cliProject(CLAUDE, [COMMIT, { say: 'Done.' }], {
      backend: { command: ['sh', '-c', `${forget}; exec '${bin}/claude' "$@"`, 'sh'], read: [dirname(bin)] },
      host: HostedSkep,
    });
    const { skep, model } = project;
    const run = await project.start('Correct the answer, please.');
    expect((await skep.runReaches(run, 'needs-you')).why).toContain('has not started on the task');
    expect(model.requests).toEqual([]);

    // Enter would have chosen No and Esc would have quit, so the dialog is still as it opened.
    const pressAt = skep.keyboard(run);
    await pressAt(/❯.*No, exit/, '\x1b[B');
    await pressAt(/❯.*Yes/, '\r');
    await skep.runReaches(run, 'done');
    expect(project.notifications().filter((line) => line.startsWith('Needs you'))).toHaveLength(1);
  });
});
