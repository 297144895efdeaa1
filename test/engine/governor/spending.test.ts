import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { until } from '../../support/skep.ts';
import { CLAUDE } from '../conformance/claude.ts';
import { canRun, cliProject, heldStep } from '../conformance/cli-project.ts';
import { HostedSkep } from '../conformance/hosted-skep.ts';
import { COMMIT_FIX } from '../pipeline/local-project.ts';

/** Each answer of the scripted model is between 9,000 and 13,000 tokens. */
const WORK = { shell: 'echo more >> notes.txt' };
/** No request follows it, which a CLI that is being closed could send late, to take a step meant for the next. */
const ENDLESS = { shell: 'tail -f /dev/null' };
const neverAnswered = () => heldStep().step;

describe.skipIf(!canRun('claude'))('with a real CLI', () => {
  test('a run stops at its token cap whatever it costs, and the budget warns, stops and outlives a restart (F8)', async () => {
    const { skep, model, notifications, start } = await cliProject(CLAUDE, [WORK, ENDLESS], {
      backend: { model: 'home-made' },
      settings: { budget: { period: 'month', tokens: 'off', run: { tokens: '15k' } } },
    });
    const set = (path: string[], value: unknown) => skep.call('settings.set', { path, value });
    const told = () => notifications().flatMap((line) => /^Budget [\w ]+/.exec(line) ?? []);

    // The turn is never let end, so only the cap can end the run.
    const run = await start('Keep going.');
    const unpriced = await skep.runReaches(run, 'failed');
    expect(unpriced.why).toContain('the limit of 15K tokens for one run');
    expect(unpriced.pulse).toMatchObject({ cost: 0, unpricedTokens: unpriced.pulse.tokens });
    expect(existsSync(join(skep.workspace(run), 'notes.txt'))).toBe(true);

    await set(['prices'], { 'home-made': { input: 0, output: 0, cache_read: 0, cache_write: 0 } });
    model.steps.splice(0, Infinity, WORK, ENDLESS);
    await skep.call('runs.retry', { run });
    const free = await skep.runReaches(run, 'failed');
    expect(free.why).toContain('the limit of 15K tokens for one run');
    expect(free.pulse).toMatchObject({ cost: 0, unpricedTokens: unpriced.pulse.tokens });
    expect(free.pulse.tokens).toBeGreaterThanOrEqual(unpriced.pulse.tokens! + 15_000);

    // Room for two more answers and a part of the third. The first of them passes the warning.
    const [used, tokens] = [free.pulse.tokens!, free.pulse.tokens! + 27_000];
    const warnAt = Math.floor((100 * (used + 8_000)) / tokens);
    await set(['budget'], { period: 'month', tokens, warn_at: warnAt });
    const third = heldStep();
    model.steps.splice(0, Infinity, WORK, WORK, third.step, neverAnswered());
    expect(told()).toEqual([]);
    await skep.call('runs.retry', { run });
    await third.reached();
    await until('the warning', () => told().length > 0);
    expect((await skep.run(run)).state).toBe('working');
    third.answer(WORK);
    expect((await skep.runReaches(run, 'queued')).why).toMatch(/budget of .* a month is spent/);
    await until('the second notification', () => told().length > 1);

    await skep.crashAndRestart();
    const asked = model.requests.length;
    const other = await start('Do something else.');
    await until('the new run to wait', async () => (await skep.run(other)).why.includes('is spent'));
    await skep.call('runs.stop', { run: other });
    expect((await skep.run(run)).state).toBe('queued');
    expect(model.requests).toHaveLength(asked);

    model.steps.splice(0, Infinity, { shell: COMMIT_FIX }, { say: 'Done.' });
    await set(['budget', 'tokens'], '5M');
    await skep.runReaches(run, 'done');
    expect(told()).toEqual(['Budget running low', 'Budget spent']);
  });

  test('at a usage limit a run waits and resumes once, unless stopped, or a fallback carries on (F9)', async () => {
    const spare = `cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"; test -s notes.txt; ${COMMIT_FIX}`;
    const { skep, model, hold, rows, start, pushed } = await cliProject(CLAUDE, [WORK, { status: 429 }], {
      host: HostedSkep,
    });
    const set = (path: string[], value: unknown) => skep.call('settings.set', { path, value });
    const turnsOf = (run: string) =>
      rows<{ turns: number }>('select turns from runs where id = ?', run)[0]!.turns;
    const issue = (await skep.call('items.create', { repo: 'me/app', title: 'The answer is wrong' })).item!;
    const run = await skep.fix(issue);
    await until('the limit', hold);
    await skep.runReaches(run, 'queued');
    expect(await skep.item(issue)).toMatchObject({ stage: 'queued', run });
    await expect(skep.fix(issue)).rejects.toThrow();
    expect(readFileSync(join(skep.workspace(run), 'notes.txt'), 'utf8')).toBe('more\n');
    expect((await skep.call('governor.status', {})).slots.used).toBe(0);
    const stopped = await start('Do something else.');
    await until('the other run to wait', async () => (await skep.run(stopped)).why.includes('limit'));
    await skep.call('runs.stop', { run: stopped });

    const resumed = heldStep();
    model.relent();
    model.steps.push(resumed.step);
    await skep.passAwake(hold()!.until! - Date.now());
    // Timers keep to the real clock, so an event must make the governor look at this one.
    await set(['backends', 'spare'], { kind: 'command', command: ['sh', '-ec', spare] });
    await resumed.reached();
    expect([turnsOf(run), turnsOf(stopped)]).toEqual([2, 0]);

    await set(['agents', 'defaults', 'fallback'], ['spare']);
    resumed.answer({ status: 429 });
    expect(await skep.runReaches(run, 'done')).toMatchObject({ backend: 'spare' });
    expect(rows<{ branch: string }>('select id from runs')).toHaveLength(2);
    expect((await skep.run(stopped)).state).toBe('stopped');
    expect(readFileSync(skep.scratch(run, 'prompt'), 'utf8')).toMatch(
      /The answer is wrong[^]*reached its usage limit/,
    );
    const { pull } = await skep.itemReaches(issue, 'ready');
    expect(pushed('show', `${pull!.headSha}:notes.txt`)).toBe('more');
  });
});
