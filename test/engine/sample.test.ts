import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createPracticeBackend } from '../../engine/backends/index.ts';
import sample from '../../resources/sample/sample.json' with { type: 'json' };
import { isWindows, plant, processBench } from '../support/processes.ts';
import { LONG } from '../support/tiers.ts';

const ORDERS = ['012', '021', '102', '120', '201', '210'];

function sampleBench() {
  const { processes, spec, installation, workspace, runFolder, temporary, home, owner } = processBench();
  const calls = join(temporary, 'calls');
  plant(join(home.bin, 'skep'), `#!/bin/sh\nprintf '%s\\n' "$@" > '${calls}'\n`, 0o755);
  const promptFile = join(runFolder, 'prompt.md');
  const env = {
    PATH: [home.bin, dirname(process.execPath), owner.PATH].join(delimiter),
    HOME: temporary,
    SKEP_PROMPT_FILE: promptFile,
  };
  plant(join(temporary, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: workspace, env, encoding: 'utf8', stdio: 'pipe' });
  const passes = (command: string) => spawnSync(command, { cwd: workspace, env, shell: true }).status === 0;
  cpSync(join(installation.resources, 'sample', 'project'), workspace, { recursive: true });
  git('init', '-b', 'main');
  git('add', '--all');
  git('commit', '-m', 'Start');

  async function practise(prompt: string) {
    plant(promptFile, prompt);
    const turn = {
      workspace,
      runFolder,
      promptFile,
      followUp: null,
      sessionId: '',
      model: null,
      serverUrl: '',
      token: 'dummy',
    };
    const launch = await createPracticeBackend(installation).launch(turn);
    const child = await processes.spawn('run', spec(launch.argv, launch.access, { ...env, ...launch.env }));
    const { code, tail } = await child.exited;
    expect(code, tail).toBe(0);
    const [, tool, input] = readFileSync(calls, 'utf8').split('\n');
    return { tail, tool, input: JSON.parse(input!) };
  }
  return { workspace, git, passes, practise };
}

test.skipIf(isWindows)("the sample's bugs are real, and its fixes merge in every order", LONG, async () => {
  const { workspace, git, passes, practise } = sampleBench();
  expect(passes(sample.verify)).toBe(true);
  for (const [index, { title, body }] of sample.issues.entries()) {
    git('switch', '-c', `fix-${index}`, 'main');
    const reproduction = /node --test \S+/.exec(body)![0];
    expect(passes(reproduction)).toBe(false);
    const { tail, tool, input } = await practise(`${title}\n\n${body}`);
    expect(tail).toContain('uses no model');
    expect([tool, `${input.title}\n`]).toEqual(['describe_change', git('log', '--format=%s', 'main..')]);
    expect(passes(reproduction.replace('bugs/', 'test/'))).toBe(true);
  }

  const head = git('rev-parse', 'HEAD');
  await practise(sample.issues.at(-1)!.body);
  expect([git('rev-parse', 'HEAD'), git('status', '--porcelain')]).toEqual([head, '']);

  for (const order of ORDERS) {
    git('switch', '-c', `order-${order}`, 'main');
    for (const index of order) {
      git('merge', '--no-edit', `fix-${index}`);
      expect(passes(sample.verify)).toBe(true);
    }
    expect(readdirSync(join(workspace, 'test'))).toHaveLength(4);
  }
});

test.skipIf(isWindows)('the practice agent declines any other task', async () => {
  const { git, practise } = sampleBench();
  const { tool, input } = await practise('Add a web shop.');
  expect([tool, input.reason]).toEqual([
    'report_blocker',
    expect.stringContaining("only the sample's issues"),
  ]);
  expect(git('status', '--porcelain')).toBe('');
});
