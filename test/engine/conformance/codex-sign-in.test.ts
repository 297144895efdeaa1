import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startChatGpt } from '../../support/chatgpt.ts';
import { repositoryAt } from '../../support/git.ts';
import type { ModelRequest } from '../../support/model-server/index.ts';
import { until } from '../../support/skep.ts';
import { canRun, cliProject } from './cli-project.ts';
import { CODEX } from './codex.ts';

const OWNER_KEY = 'sk-dummy-key-of-the-owner';

test.skipIf(!canRun('codex'))(
  'two confined Codex runs cross a refresh of their ChatGPT sign-in, and stop when it is revoked (F18, F5)',
  async () => {
    const chatGpt = await startChatGpt(() => project.model.url);
    const expired = Promise.withResolvers<void>();
    let waiting = 0;
    async function step({ heard }: ModelRequest) {
      if (heard.includes('The key is')) return { say: 'It is done.' };
      waiting++;
      await expired.promise;
      return {
        shell: 'echo 42 > answer.txt && git commit -qam Answer && echo "The key" "is [$OPENAI_API_KEY]"',
      };
    }
    const project = await cliProject(CODEX, [step, step, step, step], {
      backend: { ...chatGpt.backend, pass_env: ['OPENAI_API_KEY'] },
      env: { OPENAI_API_KEY: OWNER_KEY, HTTPS_PROXY: chatGpt.url },
    });
    const { skep, settings } = project;
    const root = join(skep.home, 'agents', 'codex');
    const shared = join(root, 'sign-in', 'auth.json');
    const signIn = () => repositoryAt(root).write({ 'home/auth.json': chatGpt.signIn() });
    const logins = [`'${shared}'`, `'${root}'/runs/*/auth.json`, `'${skep.ownerHome}/.codex/auth.json'`];
    const verify = `test -z "$(cat ${logins.join(' ')} 2>/dev/null)$OPENAI_API_KEY" && grep -q 42 answer.txt`;
    await skep.quit();
    skep.configure({ ...settings, repos: [{ ...settings.repos[0], verify }] });
    await skep.start();

    signIn();
    const runs = [await project.start('Do the first thing.'), await project.start('Do the second thing.')];
    await until('both runs to be with the model', () => waiting === 2);
    chatGpt.expire();
    expired.resolve();
    for (const run of runs) await skep.runReaches(run, 'done');

    expect(chatGpt.log).toMatchObject({ renewals: 1, rejected: [], outsideHosts: [] });
    expect(JSON.parse(readFileSync(shared, 'utf8')).tokens.refresh_token).toBe('dummy-refresh-1');
    expect(readdirSync(join(root, 'sign-in')).sort()).toEqual(['auth.json', 'auth.json.lock']);
    expect(existsSync(join(root, 'home', 'auth.json'))).toBe(false);
    expect(project.rows("select exit_code code from attempts where kind = 'verify'")).toEqual([
      { code: 0 },
      { code: 0 },
    ]);
    expect(project.heard()).toContain('The key is []');
    expect(project.rows('select host from refused_hosts')).toEqual([]);

    // The key does not step in for a sign-in that has ended, either.
    chatGpt.revoke();
    await skep.call('runs.send', { run: runs[0]!, text: 'One more thing, please' });
    await until('a hold', () => project.hold()?.cause === 'signed-out');
    await skep.runReaches(runs[0]!, 'queued');
    expect(chatGpt.log.authorizations.size).toBe(2);
    expect([...chatGpt.log.authorizations].join()).not.toContain(OWNER_KEY);

    await skep.quit();
    expect(project.ownerFiles()).toEqual(CODEX.ownerFiles);
  },
);
