import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository } from '../../support/git.ts';
import { startGitHub } from '../../support/github/index.ts';
import { until } from '../../support/skep.ts';
import { atDesk } from './desk.ts';

const HOUR_MS = 60 * 60_000;

async function watchedRepo(more: object) {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const repo = await github.createRepo();
  for (const title of ['Old', 'Older']) await repo.openIssue({ title, as: 'outsider' });
  const forges = { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '1s' } };
  const settings = { forges, repos: [{ name: repo.name, forge: 'hub' }], ...more };
  const desk = await atDesk(settings, { HUB_TOKEN: github.token });
  await desk.waiting(2);
  const syncedAt = await until(
    'the sync',
    async () => (await desk.engine.call('app.status', {})).summary.syncedAt,
  );
  // The forge's times are whole seconds.
  await until('the next second', () => Date.now() > syncedAt + 1_000);
  return { desk, repo };
}

test('only what is new is told: not a first sync, a restart or an upgrade. A burst is one, and is withdrawn', async () => {
  const { desk, repo } = await watchedRepo({
    notifications: { events: { triage: true } },
    sound: { enabled: true },
  });
  for (const title of ['A', 'B', 'C']) await repo.openIssue({ title, as: 'outsider' });
  const burst = await desk.next();
  expect(burst).toMatchObject({
    title: '3 things need you',
    destination: { section: 'inbox' },
    silent: true,
  });
  expect(desk.sounds).toEqual([['needs-you', 'opened']]);

  for (const number of [3, 4]) await repo.close(number);
  await desk.waiting(3);
  expect(desk.withdrawn).toEqual([]);
  await repo.close(5);
  await until('the withdrawal', () => desk.withdrawn.includes(burst.id!));

  await repo.openIssue({ title: 'While Skep restarts', as: 'outsider' });
  await desk.restart();
  expect((await desk.next()).body).toContain('While Skep restarts');
  expect(desk.sounds).toHaveLength(1);

  await desk.restart(() => {
    const before = new Database(join(desk.home, 'skep.db'));
    before.exec(`delete from inbox; delete from flags where name in ('announcing-since', 'derived-with');
      update repos set first_synced_at = null`);
    before.close();
  });
  await desk.waiting(3);
  const upgradedAt = Date.now();
  await until('the next second', () => Date.now() > upgradedAt + 1_000);
  await repo.openIssue({ title: 'After the upgrade', as: 'outsider' });
  expect(await desk.next()).toMatchObject({ destination: { item: `${repo.name}#7`, show: 'text' } });
});

test('quiet hours hold news and needs through a restart, and one summary follows', async () => {
  const clock = (at: number) =>
    new Date(at).toLocaleTimeString('en-GB', { timeZone: 'Asia/Tokyo' }).slice(0, 5);
  const { desk, repo } = await watchedRepo({
    sound: { enabled: true },
    notifications: {
      events: { triage: true, merged: true },
      quiet_hours: `${clock(Date.now() - HOUR_MS)}-${clock(Date.now() + HOUR_MS)}`,
      time_zone: 'Asia/Tokyo',
    },
  });
  const { number } = await repo.openPull({ title: 'A change' });
  await until('the pull request', async () => (await desk.engine.call('items.list', {})).length === 3);
  await repo.api('PUT', `/pulls/${number}/merge`, {});
  await repo.openIssue({ title: 'At night', as: 'outsider' });
  await until(
    'the merge',
    async () => (await desk.engine.call('items.get', { item: `${repo.name}#${number}` })).state === 'merged',
  );
  await desk.waiting(3);
  await desk.restart();
  await desk.engine.call('repos.sync', { repo: repo.name });
  expect([desk.notices, desk.sounds]).toEqual([[], []]);

  await desk.skip(2 * HOUR_MS);
  const { title, body } = await desk.next();
  expect(title).toBe('During quiet hours: 1 thing needs you, and 1 update');
  expect(body.split('\n')).toEqual([expect.stringContaining(`${repo.name}#4`), `Merged: ${repo.name}#3`]);
});

test('a question can be snoozed or answered, and a failure retried; what is on screen is not told', async () => {
  const script = `case "$(cat "$SKEP_PROMPT_FILE")" in *Green*) echo green > colour; git add -A; git commit -qm Paint;;
    *Break*) exit 3;; *) skep tool report_blocker '{"reason":"Which colour?"}';; esac`;
  const desk = await atDesk({
    repos: [{ name: 'me/app', path: createRepository().path, verify: 'true' }],
    backends: { mine: { kind: 'command', command: ['sh', '-c', script] } },
    agents: { defaults: { backend: 'mine' } },
    notifications: { events: { finished: true, merge: false } },
  });
  const start = async (task: string) => (await desk.engine.call('runs.start', { repo: 'me/app', task })).run;
  desk.screen = { inbox: false, subjects: [await start('Watched')] };
  await desk.waiting(1);

  const run = await start('Paint it');
  const asked = await desk.next();
  expect(asked).toMatchObject({ body: 'Paint it\nThe agent asks: Which colour?', destination: { run } });
  const [snooze, ...others] = asked.actions!;
  expect([snooze!.label, others]).toEqual(['Snooze for an hour', []]);
  await desk.engine.call(snooze!.call, snooze!.input);
  await until('the withdrawal', () => desk.withdrawn.includes(asked.id!));
  await desk.skip(HOUR_MS);
  await desk.restart();
  const again = await desk.next();
  expect(again.body).toBe(asked.body);

  await desk.engine.call('messages.answer', { message: again.question!, answer: 'Green' });
  expect(await desk.next()).toMatchObject({ title: 'Finished: me/app', destination: { run } });
  expect(desk.withdrawn).toEqual([asked.id, again.id]);

  const broken = await start('Break it');
  const failed = await desk.next();
  expect(failed.actions![0]).toEqual({ label: 'Retry', call: 'runs.retry', input: { run: broken } });
  expect([failed.question, desk.sounds]).toEqual([undefined, []]);
});

test('what came up on a screen that nobody was in front of is told after all', async () => {
  const desk = await atDesk({});
  Object.assign(desk, { screen: { inbox: true, subjects: [] }, lastInputAt: 0 });
  writeFileSync(join(desk.home, 'skep.yaml'), 'level: [');
  await desk.waiting(1);
  desk.screen = null;
  expect((await desk.next()).title).toBe('Your settings were not applied');
});
