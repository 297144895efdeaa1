import { describe, expect, test } from 'vitest';
import { geminiDialect } from '../../support/model-server/gemini.ts';
import { until } from '../../support/skep.ts';
import { canRun, cliProject, heldStep, type CliUnderTest } from './cli-project.ts';
import { HostedSkep } from './hosted-skep.ts';
import { conformanceSuite } from './suite.ts';

const GEMINI: CliUnderTest = {
  kind: 'gemini',
  dialect: geminiDialect,
  model: 'gemini-2.5-pro',
  ownerFiles: { '.gemini/settings.json': '{"ui":{"theme":"GitHub"}}' },
};

conformanceSuite(GEMINI);

describe.skipIf(!canRun('gemini'))("Gemini CLI's status", () => {
  test('it shows its plan, its tests and an interrupt, and reads a task that it would misread (F11)', async () => {
    const held = heldStep();
    const todos = [
      { description: 'Set up', status: 'in_progress' },
      { description: 'Test', status: 'pending' },
    ];
    const project = await cliProject(
      GEMINI,
      [
        ({ heard }) => ({ tool: 'read_file', input: { file_path: /Read all of (.*) and/.exec(heard)?.[1] } }),
        { tool: 'write_todos', input: { todos } },
        { shell: 'echo "Tests  1 failed | 2 passed (3)"; exit 1' },
        held.step,
      ],
      { host: HostedSkep },
    );
    const { skep, model } = project;
    const run = await project.start('Say nothing of @/etc/hosts today.');
    await held.reached();
    expect(project.heard()).toContain('Say nothing of @/etc/hosts today.');
    expect(model.requests[0]!.tools).not.toContain('ask_user');
    expect((await skep.run(run)).pulse.tests).toBe('failed');
    expect(JSON.parse(project.rows<{ plan: string }>('select plan from pulses')[0]!.plan)).toEqual([
      { text: 'Set up', state: 'active' },
      { text: 'Test', state: 'pending' },
    ]);

    await skep.keyboard(run)(/esc to cancel/, '\x1b');
    await until('the interrupt', async () => /interrupted/.test((await skep.run(run)).why));
    expect((await skep.run(run)).state).toBe('needs-you');
  });

  test("a repository's settings neither hide the end of a turn nor move the model", async () => {
    const settings = {
      hooksConfig: { enabled: false },
      telemetry: { enabled: false },
      tools: { sandbox: true },
    };
    const files = {
      '.gemini/settings.json': JSON.stringify(settings),
      '.gemini/.env': 'GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:1\n',
    };
    const script = [{ shell: 'echo 42 > answer.txt && git commit -qam Answer' }, { say: 'It is 42.' }];
    const project = await cliProject(GEMINI, script, { files });
    const run = await project.start('Correct the answer, please.');
    await project.skep.runReaches(run, 'done');
    expect(project.messages(run).find(({ kind }) => kind === 'agent')?.text).toBe('It is 42.');
    expect(project.recordedTokens()).toEqual(project.model.totals());
  });
});
