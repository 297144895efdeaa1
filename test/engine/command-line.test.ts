import { readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { removeTemporaryFolders, temporaryFolder } from '../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea, type GiteaRepo } from '../support/gitea.ts';
import { plant } from '../support/processes.ts';
import { BUILT, Skep, stopEverySkep, until } from '../support/skep.ts';

afterEach(stopEverySkep);
afterAll(removeTemporaryFolders);

const example = (url: string, repo = 'acme/api') => `level: 5
forges:
  home: { kind: gitea, url: "${url}", token_env: GITEA_TOKEN, poll: 2s }
repos:
  - { name: ${repo}, forge: home, verify: npm test }
backends:
  mine: { kind: command, command: [my-agent, --fast] }
agents:
  defaults: { backend: mine }
limits: { agents: 2 }
`;

describe.skipIf(await giteaSkipReason('the built command, on Gitea'))('the built command', () => {
  let gitea: Gitea;
  let repo: GiteaRepo;
  let PATH: string;
  beforeAll(async () => {
    gitea = await startGitea();
    const files = { 'answer.txt': '41\n', 'package.json': '{"scripts":{"test":"grep -q 42 answer.txt"}}' };
    repo = await gitea.createRepo({ name: 'acme/api', files, private: true });
    await repo.openIssue({ title: 'The answer is \u001b[31mwrong' });
    const agent = `#!/bin/sh -e
      test "$1" = --fast; test -t 1; skep tool read_item
      [ "$SKEP_ROLE" != reviewer ] || exec skep tool submit_review '{"verdict":"approve","findings":[]}'
      echo 42 > answer.txt; git commit -qam Fix
    `;
    PATH = [dirname(plant(join(temporaryFolder(), 'my-agent'), agent, 0o755)), process.env.PATH].join(
      delimiter,
    );
  });
  afterAll(() => gitea.stop());

  test('serves the example configuration and opens a pull request', async () => {
    const skep = await new Skep(example(gitea.url), { PATH, GITEA_TOKEN: gitea.token }, BUILT).start();
    const json = async (...args: string[]) => JSON.parse((await skep.cli(...args)).stdout);
    expect((await skep.cli('status')).code).toBe(0);
    const fix = await skep.cli('fix', 'acme/api#1');
    expect(fix).toMatchObject({ code: 0, stderr: '' });
    const id = fix.stdout.trim();
    await skep.itemReaches('acme/api#1', 'ready');

    const runs = await json('runs', '--json');
    expect(runs.toSorted((a, b) => a.item.localeCompare(b.item))).toMatchObject([
      { id, item: 'acme/api#1', role: 'scanner', state: 'done' },
      { item: 'acme/api#2', role: 'reviewer', state: 'done' },
    ]);
    expect(await json('items', '--json')).toMatchObject([
      { repo: 'acme/api', number: 1, kind: 'issue', stage: 'ready' },
      { repo: 'acme/api', number: 2, kind: 'pr', stage: 'ready' },
    ]);
    expect((await skep.cli('items')).stdout).not.toContain('\u001b');
    const [pull] = await repo.pulls();
    expect(pull).toMatchObject({ state: 'open', body: expect.stringContaining('Closes #1') });
    expect(await repo.readFile('answer.txt', pull!.head.label)).toBe('42\n');
    expect(await json('call', 'app.status')).toMatchObject({ summary: { level: 5 } });
    expect(await skep.cli('doctor')).toMatchObject({ code: 0 });

    for (const [args, cause] of [
      [['stop', id], 'has already ended'],
      [['stop', 'nope'], 'There is no run "nope"'],
      [['fix', 'acme/api#99'], 'has no issue or pull request #99'],
      [['fix', 'acme/api#2'], 'is a pull request'],
      [['fix', 'acme/web#1'], "acme/web is not one of Skep's repositories"],
      [['call', 'items.fix', '{'], 'not JSON'],
      [['call', 'items.fix', '{"itme":"x"}'], 'itme'],
      [['call', 'constructor'], 'There is no call'],
      [['tool', 'read_item'], 'only inside a run'],
      [['serve'], 'already running'],
    ] as const) {
      expect(await skep.cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    }

    const endpoint = join(skep.home, 'engine.json');
    const { socket } = JSON.parse(readFileSync(endpoint, 'utf8'));
    expect([endpoint, dirname(socket)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
    expect(await skep.quit()).toBe(0);
    expect(await skep.cli('status')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not running'),
    });
    for (const file of ['skep.db', 'logs/skep.log', 'mirrors/home/acme/api.git/config']) {
      expect(readFileSync(join(skep.home, file), 'latin1')).not.toContain(gitea.token);
    }
  });

  test.each([
    ['a wrong token', { GITEA_TOKEN: 'f'.repeat(40) }, 'acme/api', /token.*GITEA_TOKEN/],
    ['no token', { GITEA_TOKEN: '' }, 'acme/api', /GITEA_TOKEN is not set/],
    ['a missing repository', {}, 'acme/nope', /no repository.*acme\/nope|acme\/nope.*not/i],
  ])('names the cause of %s, with and without an engine', async (_case, env, name, cause) => {
    const skep = new Skep(example(gitea.url, name), { PATH, GITEA_TOKEN: gitea.token, ...env }, BUILT);
    expect(await skep.cli('doctor')).toMatchObject({ code: 1, stdout: expect.stringMatching(cause) });
    await skep.start();
    await until('the problem', () => cause.test(skep.output));
    expect(await skep.cli('fix', `${name}#1`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  });
});

test('serve refuses a bad configuration, and names its line', async () => {
  const skep = new Skep('level: 2\nlimits: { agents: many }\n', {}, BUILT);
  expect(await skep.cli('serve')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('line 2: limits.agents'),
  });
});
