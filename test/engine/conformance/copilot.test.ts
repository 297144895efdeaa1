import { describe, expect, test } from 'vitest';
import type { ModelStep } from '../../support/model-server/index.ts';
import { openAiChat } from '../../support/model-server/openai-chat.ts';
import { until } from '../../support/skep.ts';
import { canRun, cliProject, heldStep, type CliUnderTest } from './cli-project.ts';
import { HostedSkep } from './hosted-skep.ts';
import { conformanceSuite } from './suite.ts';

const COPILOT: CliUnderTest = {
  kind: 'copilot',
  isUnreadByCcusage: true,
  dialect: {
    protocol: openAiChat,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    skepTool: (name, input) => ({ name: `skep-${name}`, input }),
  },
  model: 'qwen3-coder',
  tellsReset: false,
  ownerFiles: { '.copilot/settings.json': '{"theme":"dim"}' },
};

conformanceSuite(COPILOT);

describe.skipIf(!canRun('copilot'))("Copilot CLI's status", () => {
  test('it shows its plan and its tests, works on while a sub-agent does, and shows an interrupt (F11)', async () => {
    const [subAgent, woken] = [heldStep(), heldStep()];
    const query =
      "insert into todos (id, title, status) values ('a', 'Set up', 'in_progress'), ('b', 'Test', 'pending')";
    const task = {
      name: 'count',
      description: 'Count',
      prompt: 'Count the bees',
      agent_type: 'general-purpose',
    };
    const either: ModelStep = ({ heard }) =>
      heard.includes('Correct the answer') ? { say: 'Waiting.' } : subAgent.step();
    const project = await cliProject(
      COPILOT,
      [
        { tool: 'sql', input: { description: 'Plan', query } },
        { shell: 'echo 42 > answer.txt; echo "Tests  1 failed | 2 passed (3)"; exit 1' },
        { tool: 'task', input: { ...task, mode: 'background' } },
        either,
        either,
        woken.step,
      ],
      { host: HostedSkep, files: { 'AGENTS.md': 'Mind the hive.', 'CLAUDE.md': 'Mind the smoke.' } },
    );
    const { skep, model } = project;
    const run = await project.start('Correct the answer, please.');
    await subAgent.reached();
    const press = skep.keyboard(run);
    await press(/Waiting for background/, '');
    await until('the usage so far', () => project.recordedTokens().output === model.totals().output);
    expect(await skep.run(run)).toMatchObject({ state: 'working', pulse: { tests: 'failed' } });
    expect(JSON.parse(project.rows<{ plan: string }>('select plan from pulses')[0]!.plan)).toEqual([
      { text: 'Set up', state: 'active' },
      { text: 'Test', state: 'pending' },
    ]);
    expect(model.requests[0]!.tools).not.toContain('ask_user');
    expect(
      JSON.stringify(model.requests[0]!.body)
        .match(/Mind the \w+/g)
        ?.sort(),
    ).toEqual(['Mind the hive', 'Mind the smoke']);

    subAgent.answer({ say: 'There are 42.' });
    await woken.reached();
    await press(/Working/, '\x03');
    await until('the interrupt', async () => /interrupted/.test((await skep.run(run)).why));
    expect((await skep.run(run)).state).toBe('needs-you');
    expect(project.messages(run).filter(({ kind }) => kind === 'agent')).toEqual([]);
    expect(project.recordedTokens()).toEqual(model.totals());
  });
});
