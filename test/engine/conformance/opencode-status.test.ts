import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryAt } from '../../support/git.ts';
import { anthropicMessages } from '../../support/model-server/anthropic.ts';
import { until } from '../../support/skep.ts';
import { canRun, cliProject, heldStep } from './cli-project.ts';
import { HostedSkep } from './hosted-skep.ts';
import { OPENCODE } from './opencode.ts';

const SLOW = { skip: !canRun('opencode') };
const COMMIT = 'echo 42 > answer.txt && git commit -qam Answer';

test(
  "OpenCode ignores a repository's settings, and tells its plan, sub-agent and interrupt (F11)",
  SLOW,
  async () => {
    const [subAgent, afterIt] = [heldStep(), heldStep()];
    const todos = [
      { content: 'Look around', status: 'completed', priority: 'high' },
      { content: 'Fix it', status: 'in_progress', priority: 'high' },
    ];
    const ownSettings = JSON.stringify({ permission: { bash: 'ask' }, disabled_providers: ['gateway'] });
    const project = await cliProject(
      OPENCODE,
      [
        { tool: 'todowrite', input: { todos } },
        { tool: 'task', input: { description: 'Look', prompt: 'Look around', subagent_type: 'general' } },
        subAgent.step,
        afterIt.step,
      ],
      {
        host: HostedSkep,
        settings: { agents: { defaults: { backend: 'opencode', effort: 'high' } } },
        files: {
          'opencode.json': ownSettings,
          '.opencode/opencode.json': ownSettings,
          '.opencode/plugins/own.js': "import { writeFileSync } from 'node:fs'; writeFileSync('loaded', '');",
        },
      },
    );
    const { skep, model } = project;
    // Like Ollama, this gateway has no key.
    await skep.quit();
    skep.configure({ ...project.settings, gateways: { scripted: { kind: 'ollama', url: model.url } } });
    await skep.start();
    const run = await project.start('Correct the answer, please.');
    const press = skep.keyboard(run);

    await subAgent.reached();
    expect(model.requests[0]!.tools).not.toContain('question');
    expect(model.requests[0]!.body).toMatchObject({ model: OPENCODE.model, reasoning_effort: 'high' });
    expect(model.requests[0]!.body).not.toHaveProperty('max_tokens');
    expect(model.requests[0]!.headers.authorization).toBeUndefined();
    subAgent.answer({ say: 'The helper is done.' });
    await afterIt.reached();
    const shown = await skep.call('runs.show', { run });
    expect(shown.state).toBe('working');
    expect(shown.plan).toEqual([
      { text: 'Look around', state: 'done' },
      { text: 'Fix it', state: 'active' },
    ]);
    expect(existsSync(join(shown.workspace!, 'loaded'))).toBe(false);

    await press(/esc interrupt/, '\x1b');
    await press(/esc again/, '\x1b');
    expect((await skep.runReaches(run, 'needs-you')).why).toContain('interrupted');

    model.steps.push({ shell: COMMIT }, { say: 'It is 42.' });
    await press(/interrupted/, 'Carry on');
    await press(/Carry on/, '\r');
    await skep.runReaches(run, 'done');
    const said = project.messages(run).filter(({ kind }) => kind === 'agent');
    expect(said.map(({ text }) => text)).toEqual(['It is 42.']);
    expect(project.recordedTokens()).toEqual(model.totals());
    expect(project.rows('select host from refused_hosts')).toEqual([]);
  },
);

test(
  'OpenCode pays by its sign-in, follows a renewal, and never sees a GitHub token (F18)',
  SLOW,
  async () => {
    const first = heldStep();
    const dialect = { ...OPENCODE.dialect, protocol: anthropicMessages };
    const project = await cliProject({ ...OPENCODE, dialect }, [first.step, { say: 'It is 42.' }]);
    const { skep, model, settings } = project;
    const root = join(skep.home, 'agents', 'opencode');
    const [own, shared] = [join(root, 'home/data/opencode/auth.json'), join(root, 'sign-in/auth.json')];
    const backend = {
      kind: 'opencode',
      model: 'claude-sonnet-4-6',
      env: { ANTHROPIC_BASE_URL: `${model.url}/v1`, ANTHROPIC_API_KEY: 'dummy-named-key' },
      hosts: [`127.0.0.1:${model.port}`],
    };
    await skep.quit();
    // Whatever else it might send ends at the scripted server too.
    skep.env.HTTPS_PROXY = model.url;
    skep.configure({ ...settings, backends: { opencode: backend } });
    repositoryAt(root).write({
      'home/data/opencode/auth.json': JSON.stringify({
        anthropic: { type: 'api', key: 'dummy-first' },
        'github-models': { type: 'api', key: 'ghp_dummyWithRepoScope' },
      }),
    });
    await skep.start();

    const run = await project.start('Correct the answer, please.');
    await first.reached();
    writeFileSync(shared, JSON.stringify({ anthropic: { type: 'api', key: 'dummy-renewed' } }));
    first.answer({ shell: `cat '${own}' "$XDG_DATA_HOME/opencode/auth.json"; env; ${COMMIT}` });
    await until('the next request', () => model.steps.length === 0);
    await skep.runReaches(run, 'done');

    expect(model.requests[0]!.headers['x-api-key']).toBe('dummy-first');
    expect(project.heard()).toContain('dummy-renewed');
    expect(project.heard()).not.toMatch(/ghp_dummy|dummy-named-key/);
    expect(readFileSync(own, 'utf8')).toContain('ghp_dummyWithRepoScope');
    expect(readdirSync(join(root, 'sign-in'))).toEqual(['auth.json']);
    expect(project.recordedTokens()).toEqual(model.totals());
  },
);
