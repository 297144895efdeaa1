import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { sendPush } from '../../../engine/notices/push-sender.ts';
import { createRepository } from '../../support/git.ts';
import { startGitHub } from '../../support/github/index.ts';
import { ntfySkipReason, startNtfy } from '../../support/ntfy.ts';
import { serve } from '../../support/processes.ts';
import { filesHolding } from '../../support/secret-search.ts';
import { Skep, stopEverySkep, until } from '../../support/skep.ts';

afterEach(stopEverySkep);

/** A webhook that answers with these statuses, and then with 200. */
async function webhook(...statuses: number[]) {
  const requests: { path?: string; authorization?: string; body: any }[] = [];
  const port = await serve(async (request, response) => {
    requests.push({
      path: request.url,
      authorization: request.headers.authorization,
      body: await json(request),
    });
    response.writeHead(statuses.shift() ?? 200, { location: '/elsewhere' }).end();
  });
  return { address: `http://127.0.0.1:${port}/secret-path`, requests };
}

const withoutNtfy = await ntfySkipReason('push through ntfy');

test.skipIf(withoutNtfy)(
  '`skep serve` pushes through ntfy, and says nothing of a private repository',
  async () => {
    const [github, ntfy] = [await startGitHub(), await startNtfy()];
    onTestFinished(async () => void (await Promise.all([github.stop(), ntfy.stop()])));
    const [open, closed] = [await github.createRepo(), await github.createRepo({ private: true })];
    const settings = {
      forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '1s' } },
      repos: [
        ...[open, closed].map(({ name }) => ({ name, forge: 'hub' })),
        { name: 'hidden/local', path: createRepository().path },
      ],
      notifications: { events: { opened: true } },
    };
    const skep = await new Skep(settings, { HUB_TOKEN: github.token, PHONE: ntfy.token }).start();
    await expect(skep.call('push.test', {})).rejects.toThrow('Push is off');
    await skep.call('push.save', { service: 'ntfy', address: ntfy.address });
    await expect(skep.call('push.test', {})).rejects.toThrow('answered 403. It needs a token');
    await skep.call('push.save', { service: 'ntfy', address: ntfy.address, tokenEnv: 'PHONE' });
    await skep.call('push.test', {});
    for (const repo of [open.name, closed.name, 'hidden/local']) await skep.call('repos.sync', { repo });
    const nth = (index: number) => until(`push ${index}`, async () => (await ntfy.messages())[index]);

    const title = 'Größe 🐝 "quoted" \\n {{.x}}';
    await open.openIssue({ title });
    expect(await nth(1)).toMatchObject({
      title: `An issue or pull request opened: ${open.name}#1`,
      message: title,
      click: `${github.url}/${open.name}/issues/1`,
    });
    await closed.openIssue({ title: 'Hidden plans' });
    expect(await nth(2)).toMatchObject({
      title: 'An issue or pull request opened',
      message: 'Open Skep to see it.',
    });
    for (const title of ['Hidden too', 'Hidden as well'])
      await skep.call('items.create', { repo: 'hidden/local', title });
    expect(await nth(3)).toMatchObject({
      title: '2 updates',
      message: 'An issue or pull request opened (2)',
    });

    expect(JSON.stringify(await ntfy.messages())).not.toMatch(new RegExp(`hidden|${closed.name}`, 'i'));
    expect(filesHolding(skep.home, ntfy.token)).toEqual([]);
    expect(skep.output).not.toContain(ntfy.token);
  },
);

test('a webhook is tried again after a passing fault, and its secrets stay out of the log', async () => {
  const { address, requests } = await webhook(503, 400);
  const settings = {
    repos: [{ name: 'hidden/local', path: createRepository().path }],
    notifications: { events: { opened: true } },
    push: { service: 'webhook', address, token_env: 'PHONE' },
  };
  const skep = await new Skep(settings, { PHONE: 'dummy-push-token' }).start();
  await skep.call('repos.sync', { repo: 'hidden/local' });
  await skep.call('items.create', { repo: 'hidden/local', title: 'Hidden plans' });
  const log = () => readFileSync(join(skep.home, 'logs/skep.log'), 'utf8');
  await until('the failure', () => log().includes('answered 400'));
  const request = {
    path: '/secret-path',
    authorization: 'Bearer dummy-push-token',
    body: {
      title: 'An issue or pull request opened',
      message: 'Open Skep to see it.',
      events: [{ kind: 'opened', item: null }],
    },
  };
  expect(requests).toEqual([request, request]);
  expect(log()).not.toMatch(/secret-path|dummy-push-token/);

  const saved = { service: 'webhook', address } as const;
  await expect(skep.call('push.save', { ...saved, token: 'abc' })).rejects.toThrow('token_env');
  await skep.call('push.save', { ...saved, tokenEnv: 'UNSET' });
  await expect(skep.call('push.test', {})).rejects.toThrow('UNSET is not set');
});

test('retries are bounded, and a redirect is not followed', async () => {
  const send = (address: string) =>
    sendPush(
      { service: 'webhook', address, token: null },
      { title: 'A', message: 'B', events: [] },
      { retries: 1, signal: new AbortController().signal },
    );
  const [busy, moved] = [await webhook(429, 500, 500), await webhook(307)];
  await expect(send(busy.address)).rejects.toThrow('answered 500');
  await expect(send(moved.address)).rejects.toThrow('follows no redirect');
  expect([busy.requests.length, moved.requests.length]).toEqual([2, 1]);
});
