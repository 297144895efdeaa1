import { describe, expect, test } from 'vitest';
import { conversationFolder } from '../../../engine/backends/folders.ts';
import { homeAt } from '../../../engine/config/home.ts';
import { AGENT_CLIS } from '../../support/agent-clis.ts';
import { sumTokens } from '../../support/model-server/tokens.ts';
import { until } from '../../support/skep.ts';
import { LONG } from '../../support/tiers.ts';
import { ccusageTokens } from './ccusage.ts';
import { canRun, cliProject, GATEWAY_KEY, heldStep, type CliUnderTest } from './cli-project.ts';

const LONG_TASK = `--help is not a flag. Keep 'these' "quotes", \`this\` and $(touch pwned). ${"It's long. ".repeat(1900)}End.`;
const LOOKS_REFUSED = 'Error 401: please log in. Rate limit reached (429).';

const commit = (answer: number) => ({
  shell: `echo ${answer} > answer.txt && git add -A && git commit -qm "Answer $(cat answer.txt)"`,
});
const timesIn = (text: string, part: string) => text.split(part).length - 1;

/** What every agent CLI must do, through a real `skep serve`. Scenarios are chained, since each start takes seconds. */
export function conformanceSuite(cli: CliUnderTest) {
  const { neverReports = () => false, tellsReset = true, mostRefusals = 3 } = cli;

  describe.skipIf(!canRun(cli.kind))(`${cli.kind} ${AGENT_CLIS[cli.kind].version} conforms`, () => {
    test('it asks, survives a kill, takes follow-ups, finishes, and reports its tokens (F6, F15)', async () => {
      const [beforeKill, midTurn] = [heldStep(), heldStep()];
      const project = await cliProject(cli, [
        { shell: `echo '${LOOKS_REFUSED}'`, say: LOOKS_REFUSED },
        { skep: 'ask_owner', input: { question: 'Which number do you want?' } },
        { say: 'I have asked the owner.' },
      ]);
      const { skep, model, heard } = project;
      const reportable = () =>
        sumTokens(model.served.filter((one) => !neverReports(one)).map(({ tokens }) => tokens));
      const tokensAgree = () =>
        until(
          'the usage to be what was served',
          () => (expect(project.recordedTokens()).toEqual(reportable()), true),
        );

      const run = await project.start(LONG_TASK);
      const ask = await project.openAsk(run);
      await until('the turn to end', () => model.steps.length === 0);
      await skep.runReaches(run, 'needs-you');
      expect(ask.text).toContain('Which number do you want?');
      expect(timesIn(model.requests[0]!.heard, LONG_TASK)).toBe(1);
      expect(model.requests[0]!.model).toContain(cli.model.split('/').at(-1));
      expect(JSON.stringify(model.requests[0]!.headers)).toContain(GATEWAY_KEY);
      expect(heard()).toContain(LOOKS_REFUSED);
      expect(project.hold()).toBeUndefined();
      await tokensAgree();

      model.steps.push({ shell: 'echo draft > notes.txt' }, beforeKill.step);
      await skep.call('messages.answer', { message: ask.id, answer: 'Make it forty-two' });
      await beforeKill.reached();
      expect(heard()).toContain('Make it forty-two');
      expect((await skep.run(run)).state).toBe('working');
      await tokensAgree();

      model.steps.push(
        { shell: 'echo "Found the $(cat notes.txt)"' },
        midTurn.step,
        { say: 'The first change is made.' },
        { skep: 'describe_change', input: { title: 'Answer with 42', summary: 'It was off by one.' } },
        { say: 'The bees are minded.' },
      );
      await skep.crashAndRestart();
      await midTurn.reached();
      expect(heard()).toContain('Found the draft');
      expect(model.requests.at(-1)!.said).toContain('I have asked the owner.');

      await skep.call('runs.send', { run, text: 'Also mind the bees' });
      midTurn.answer(commit(42));
      const { pull } = await skep.runReaches(run, 'done');
      expect(timesIn(heard(), 'Also mind the bees')).toBe(1);
      expect((await skep.item(pull!))?.title).toBe('Answer with 42');

      model.steps.push(commit(43), { say: 'Now it is 43.' });
      await skep.call('runs.send', { run, text: 'On second thought, add one' });
      await until('the reopened turn to end', () => model.steps.length === 0);
      await skep.runReaches(run, 'done');
      expect(timesIn(heard(), 'On second thought, add one')).toBe(1);
      expect(timesIn(heard(), LONG_TASK)).toBe(1);
      expect(project.pushed('show', 'PUSHED:answer.txt')).toBe('43');
      expect(project.pushed('ls-tree', '-r', '--name-only', 'PUSHED')).toBe('answer.txt\nnotes.txt');

      const chat = project.messages(run);
      const texts = (kind: string) => chat.filter((message) => message.kind === kind).map(({ text }) => text);
      expect(texts('tool').join('\n')).toContain('echo 43 > answer.txt');
      expect(texts('agent').at(-1)).toContain('Now it is 43.');
      expect(chat.filter(({ state }) => state !== 'done')).toEqual([]);
      const { total } = await skep.call('cost.summary', { range: 'all' });
      expect(total).toMatchObject(reportable());
      expect((await skep.call('cost.breakdown', { by: 'run' })).rows).toMatchObject([
        { id: run, use: reportable() },
      ]);
      expect(reportable().cacheRead).toBeGreaterThan(0);
      expect(project.rows('select host from refused_hosts')).toEqual([]);
      await skep.quit();
      expect(project.ownerFiles()).toEqual(cli.ownerFiles);

      const [{ session }] = project.rows('select session_id as session from runs');
      const theirs = await ccusageTokens(cli.kind, conversationFolder(homeAt(skep.home), cli.kind, session));
      if (theirs) expect(theirs).toEqual(cli.isUnreadByCcusage ? sumTokens([]) : project.recordedTokens());
    });

    test("it reviews another backend's work in a checkout that it cannot write to", LONG, async () => {
      const finding = { priority: 'P2', title: 'No test', path: 'answer.txt', line: 1 };
      const { skep, heard } = await cliProject(
        cli,
        [
          { shell: 'touch scribble || echo "Read only: $(cat answer.txt)"' },
          { skep: 'submit_review', input: { verdict: 'approve', findings: [finding] } },
          { say: 'It is sound.' },
        ],
        {
          configure: ({ settings }) => ({
            backends: {
              ...settings.backends,
              mine: { kind: 'command', command: ['sh', '-c', 'echo 42 > answer.txt'] },
            },
            agents: { defaults: { backend: 'mine' } },
          }),
        },
      );
      const { run } = await skep.call('runs.start', { repo: 'me/app', task: 'Correct the answer.' });
      const item = (await skep.runReaches(run, 'done')).pull!;
      const review = await skep.call('pulls.review', {
        item,
        headSha: (await skep.item(item))!.pull!.headSha,
      });
      await skep.runReaches(review.run, 'done');
      expect(heard()).toContain('Read only: 42');
      expect((await skep.call('pulls.get', { item })).heads[0]!.reviews).toMatchObject([
        { backend: cli.kind, verdict: 'approve', findings: [finding] },
      ]);
    });

    test('a 429 holds it until the reset, and a 401 until the owner acts (F5, F9)', LONG, async () => {
      const resetsAt = Date.now() + 3_600_000;
      const project = await cliProject(cli, [{ status: 429, resetsAt }]);
      const { skep, model } = project;
      const refusals = () => model.refused.filter((request) => model.requests.includes(request)).length;
      const isHeld = async (run: string, cause: string) => {
        await until(`a hold for ${cause}`, () => project.hold()?.cause === cause);
        await skep.runReaches(run, 'queued');
      };

      const run = await project.start('Correct the answer, please.');
      await isHeld(run, 'limit');
      expect(project.hold()!.until).toBeGreaterThan(Date.now());
      if (tellsReset) expect(Math.abs(project.hold()!.until! - resetsAt)).toBeLessThan(120_000);
      expect(refusals()).toBeLessThanOrEqual(mostRefusals);

      // Neither a restart nor new work gets past the hold.
      const sent = model.refused.length;
      await skep.crashAndRestart();
      const other = await project.start('Do something else, please.');
      await until('the other run to wait', async () => /limit/i.test((await skep.run(other)).why));
      await skep.call('runs.stop', { run: other });
      expect((await skep.run(run)).state).toBe('queued');
      expect(model.refused).toHaveLength(sent);

      // The hour passes while Skep is closed.
      await skep.quit();
      project.write('update backend_holds set until = ?', Date.now());
      model.relent();
      model.steps.push({ status: 401 });
      const [before, told] = [refusals(), project.notifications().length];
      await skep.start();
      await isHeld(run, 'signed-out');
      expect(timesIn(project.heard(), 'Correct the answer, please.')).toBe(1);
      expect(project.hold()!.until).toBeNull();
      expect(refusals() - before).toBeLessThanOrEqual(mostRefusals);
      await until('the notification', () => project.notifications().length > told);
      await skep.quit();
      expect(project.notifications().slice(told)).toHaveLength(1);
      expect(project.rows('select verify_retries from runs where id = ?', run)).toEqual([
        { verify_retries: 0 },
      ]);
    });
  });
}
