import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { plant } from '../../support/processes.ts';
import { until } from '../../support/skep.ts';
import { CLAUDE } from './claude.ts';
import { canRun, cliProject, heldStep } from './cli-project.ts';

const KEY = 'dummy-key-of-more-than-twenty-characters';
const SIGN_IN = 'agents/claude/sign-in/.credentials.json';
const COMMIT = { shell: 'echo 42 > answer.txt && git commit -qam "Correct the answer"' };

function signIn(accessToken: string) {
  const scopes = ['user:inference', 'user:profile'];
  const expiresAt = Date.now() + 86_400_000;
  return JSON.stringify({
    claudeAiOauth: {
      accessToken,
      refreshToken: `${accessToken}-refresh`,
      expiresAt,
      scopes,
      subscriptionType: 'max',
    },
  });
}

/** No gateway: the scripted model stands at the address of Anthropic's own, and the owner has named their key. */
function directProject() {
  return cliProject({ ...CLAUDE, ownerFiles: { '.claude/.credentials.json': signIn('dummy-owner') } }, [], {
    env: { ANTHROPIC_API_KEY: KEY },
    configure: ({ model, skep, repo }) => ({
      repos: [{ ...repo, verify: `! cat '${join(skep.home, SIGN_IN)}'` }],
      backends: {
        claude: { kind: 'claude', env: { ANTHROPIC_BASE_URL: model.url }, pass_env: ['ANTHROPIC_API_KEY'] },
      },
    }),
  });
}

describe.skipIf(!canRun('claude'))('how Claude Code pays', () => {
  test('a named key is used with no dialog, and a task too long for an argument is read from its file', async () => {
    const { skep, model, start } = await directProject();
    model.steps.push({ shell: 'tail -n 3 "$SKEP_PROMPT_FILE"; grep -c "^éé" "$SKEP_PROMPT_FILE"' }, COMMIT, {
      say: 'Done.',
    });
    await skep.runReaches(await start(`A long task\n${`${'é'.repeat(99)}\n`.repeat(550)}`), 'done');
    expect(model.requests[0]!.headers['x-api-key']).toBe(KEY);
    expect(model.requests[0]!.heard).toMatch(/Read all of .* and carry out the task/);
    expect(model.requests[1]!.heard).toContain('550');
  });

  test("two runs share Skep's sign-in across a change of token, and no key replaces it (F18)", async () => {
    const project = await directProject();
    const { skep, model } = project;
    const ownerFiles = project.ownerFiles();
    const file = plant(join(skep.home, SIGN_IN), signIn('dummy-first'), 0o600);
    const held = [heldStep(), heldStep()];
    model.steps.push(...held.map(({ step }) => step));
    const runs = [await project.start('Do the first task.'), await project.start('Do the second task.')];
    for (const { reached } of held) await reached();

    // The CLI renews a token only at its maker's address, so the test stores the new one as a run would.
    renameSync(plant(`${file}.new`, signIn('dummy-second'), 0o600), file);
    const work = ({ heard }: { heard: string }) =>
      heard.includes('Committed it')
        ? { say: 'Done.' }
        : {
            shell: `${COMMIT.shell} && echo Committed it, and sees $(ls '${skep.home}/agents/claude/runs' | wc -l) conversation`,
          };
    model.steps.push(work, work, work, work);
    for (const { answer } of held) answer({ status: 401, once: true });
    for (const run of runs) await skep.runReaches(run, 'done');

    expect(project.heard()).toContain('sees 1 conversation');
    const tokens = model.requests.map(({ headers }) => headers.authorization);
    expect(tokens).toEqual([...Array(2).fill('Bearer dummy-first'), ...Array(4).fill('Bearer dummy-second')]);
    expect(model.requests.filter(({ headers }) => headers['x-api-key'])).toEqual([]);
    expect(project.hold()).toBeUndefined();
    expect(readFileSync(file, 'utf8')).toContain('dummy-second');
    expect(readdirSync(join(skep.ownerHome, '.claude'))).toEqual(['.credentials.json']);
    expect(project.ownerFiles()).toEqual(ownerFiles);

    // A subscription's limit says when it ends.
    const reset = Math.floor(Date.now() / 1000) + 7200;
    const unified = {
      status: 'rejected',
      reset,
      'representative-claim': 'five_hour',
      '5h-utilization': 1,
      '5h-reset': reset,
    };
    const headers = Object.fromEntries(
      Object.entries(unified).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]),
    );
    model.steps.push({ status: 429, resetsAt: reset * 1000, headers });
    await project.start('Do the third task.');
    const hold = await until('the hold', project.hold);
    expect(hold!.cause).toBe('limit');
    expect(hold!.until! / 1000).toBeCloseTo(reset, 0);
  });
});
