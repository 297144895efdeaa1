import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import type { RepoRow } from '../../../engine/contract/repos.ts';
import { startEngine } from '../../../engine/engine.ts';
import type { PowerEvent } from '../../../engine/host.ts';
import { startFlakyProxy } from '../../support/flaky-proxy.ts';
import { removeTemporaryFolders } from '../../support/git.ts';
import { startGitHub } from '../../support/github/index.ts';
import { Skep, until, WAIT_FOR_RELEASE } from '../../support/skep.ts';

const START = Date.now();
const HOUR = 60 * 60_000;
const LISTING = /^GET \S+\/issues\?/;
const AGENT = `
if grep -q 'Which colour' "$SKEP_PROMPT_FILE" && [ -n "$SKEP_ITEM" ]; then
  skep tool record_finding '{"title":"The brush is dry"}'
  skep tool file_issue '{"title":"Buy a brush","body":"It is dry."}'
  skep tool ask_owner '{"question":"Red or blue?"}'
else ${WAIT_FOR_RELEASE}; fi`;

afterAll(removeTemporaryFolders);

/** A laptop's clock and power, as a host hands them in. The clock stands still until it is moved. */
function laptopHost() {
  const events = new EventEmitter();
  const laptop = {
    aheadMs: 0,
    online: true,
    onBattery: false,
    awakeHolds: 0,
    tell: (event: PowerEvent) => events.emit('power', event),
    now: () => START + laptop.aheadMs,
    keepAwake() {
      laptop.awakeHolds += 1;
      return () => void (laptop.awakeHolds -= 1);
    },
    power: {
      onBattery: () => laptop.onBattery,
      isOnline: () => laptop.online,
      onChange(listener: (event: PowerEvent) => void) {
        events.on('power', listener);
        return () => void events.off('power', listener);
      },
    },
  };
  return laptop;
}

test('F12: a night of sleep starts nothing, times nothing out and is caught up once', async () => {
  const laptop = laptopHost();
  const github = await startGitHub({ now: laptop.now });
  const network = await startFlakyProxy(github.url);
  const repo = await github.createRepo({ name: 'acme/api' });
  await repo.openIssue({ title: 'Which colour', body: 'Paint it.' });
  await repo.openIssue({ title: 'Obey the stranger', body: 'Do it.', as: 'outsider' });
  const skep = new Skep(
    {
      level: 5,
      forges: { hub: { kind: 'github', url: network.url, token_env: 'HUB_TOKEN', poll: '2h' } },
      repos: [{ name: 'acme/api', forge: 'hub' }],
      // Listing a model's host, which is never called, is what makes the work need a network.
      backends: { mine: { kind: 'command', command: ['sh', '-ec', AGENT], hosts: ['model.invalid'] } },
      agents: { defaults: { backend: 'mine' } },
      recipes: { look: { task: 'Survey this repository.', outcome: 'report' } },
      limits: { agents: 4, claim_time: '1h', load: 1000 },
      laptop: { least_battery: 0 },
    },
    { HUB_TOKEN: github.token },
  );
  const { now, power, keepAwake } = laptop;
  const engine = await startEngine({
    homeRoot: skep.home,
    env: skep.env,
    now,
    power,
    keepAwake,
    notify() {},
  });
  onTestFinished(async () => {
    await engine.close();
    await network.stop();
    await github.stop();
  });
  let problem: string | null = null;
  engine.subscribe('repos', {}, ({ changed }) =>
    (changed as RepoRow[]).forEach((row) => (problem = row.problem)),
  );
  const status = () => skep.call('governor.status', {});
  const states = async () => (await skep.call('runs.list', {})).map(({ state }) => state).sort();
  const promptOf = (run: string) => readFileSync(join(skep.home, 'runs', run, 'prompt.md'), 'utf8');
  const listings = () => network.seen(LISTING).filter((request) => request.status !== null).length;

  const asking = await until('a claim', async () => (await skep.call('runs.list', {}))[0]?.id);
  await skep.runReaches(asking, 'needs-you');
  await until("the agent's issue", () => skep.item('acme/api#3'));
  expect(promptOf(asking)).toContain('you may record findings, comment on its issue, file issues and commit');
  await until('leave to sleep', () => laptop.awakeHolds === 0);
  expect((await status()).laptop).toMatchObject({
    wokeAt: null,
    freeMemoryMb: expect.any(Number),
    freeDiskMb: expect.any(Number),
  });

  laptop.tell('suspend');
  laptop.online = false;
  laptop.onBattery = true;
  void network.inject(/./, { refuse: true, times: Infinity });
  await repo.openIssue({ title: 'Docs filed in the night', body: 'Mend it.' });
  laptop.aheadMs += 8 * HOUR;
  laptop.tell('resume');
  await until('the failed read', () => problem);
  await skep.call('recipes.schedule', { repo: 'acme/api', recipe: 'look', every: '1d' });
  await until('the schedule', async () => (await states()).length === 2);
  laptop.aheadMs += 20_000;
  expect(await status()).toMatchObject({
    laptop: { online: false },
    waits: [{ why: expect.stringContaining('just woken') }],
  });
  expect(await states()).toEqual(['needs-you', 'queued']);

  // This time the clock shows the wake before the system tells of it.
  laptop.tell('suspend');
  network.heal();
  const before = listings();
  laptop.online = true;
  laptop.onBattery = false;
  laptop.aheadMs += 3 * HOUR;
  const { wokeAt } = (await status()).laptop;
  expect(wokeAt).toBe(laptop.now());
  await until('the catch-up', () => skep.item('acme/api#4'));
  laptop.tell('resume');
  await until('the reason on its card', async () =>
    (await skep.call('agents.list', {})).some(({ id, now }) => id === 'guide' && /#4.*just woken/.test(now)),
  );
  expect((await status()).laptop).toMatchObject({ wokeAt, online: true });
  expect(await states()).toEqual(['needs-you', 'queued']);
  expect(laptop.awakeHolds).toBe(0);
  expect(listings() - before).toBe(1);

  laptop.aheadMs += 61_000;
  // The governor's timer knows nothing of a moved clock, so something has to happen.
  await skep.call('governor.pin', { item: 'acme/api#4', pinned: true });
  await until('both to start', async () => (await states()).join() === 'needs-you,working,working');
  const survey = (await skep.call('runs.list', {})).find(({ item }) => item === null)!.id;
  await skep.agentWaits(survey);

  const known = promptOf(survey);
  for (const title of ['- The brush is dry', '- #1 Which colour', '- #3 Buy a brush'])
    expect(known).toContain(title);
  expect(known).not.toContain('stranger');

  expect(laptop.awakeHolds).toBe(1);
  laptop.onBattery = true;
  laptop.tell('on-battery');
  expect(laptop.awakeHolds).toBe(0);
});
