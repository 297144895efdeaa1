import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, temporaryFolder } from '../../support/git.ts';
import { until, type Skep } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

const PULL = 'me/app#2';
const COMMIT = { name: 'Owner', email: 'owner@example.test' };

function ownersFile() {
  const file = join(temporaryFolder(), 'env');
  writeFileSync(file, 'DATABASE=only-on-this-laptop\n');
  return file;
}

async function merge(skep: Skep, run: string) {
  await skep.itemReaches(ISSUE, 'ready');
  const { headSha } = await skep.call('runs.diff', { run });
  await skep.call('items.merge', { item: PULL, headSha });
  await until('the workspace to go', () => !existsSync(skep.workspace(run)));
  return headSha;
}

test('a sub-folder, a copied file, the title style and the template are followed', async () => {
  const { skep, repository } = await localProject(
    'cp "$SKEP_PROMPT_FILE" "$TMPDIR/prompt"; test -e api/ready; echo 42 > api/answer.txt; git add -f api/.env.test',
    {
      files: {
        'api/answer.txt': '41\n',
        '.gitignore': '!.env.test\n',
        'form.md': '## Summary\n<!-- Say why -->\n\n## Checks\n\n- [ ] Tested\n\nFixes #7\n',
      },
      repo: {
        workdir: './api/',
        copy: { 'api/.env.test': ownersFile() },
        setup: 'test -e .env.test && touch ready',
        verify: 'grep -q laptop .env.test && grep -q 42 answer.txt',
        title_style: 'conventional',
        pull_template: 'form.md',
        commit: COMMIT,
      },
    },
  );
  const run = await skep.fix(ISSUE);
  await skep.runReaches(run, 'done');
  expect(readFileSync(skep.scratch(run, 'prompt'), 'utf8')).toMatch(
    /is in `\.\/api\/`[^]*api\/\.env\.test[^]*Conventional Commits[^]*Say why/,
  );
  const pull = await skep.call('items.get', { item: PULL });
  expect(pull.title).toBe('fix: the answer is wrong');
  expect(pull.body).toMatch(/^Closes #1\n\n## Summary\n\n- fix: the answer[^]*- \[ \] Tested\n\nrefs #7/);

  await merge(skep, run);
  expect(repository.git('show', '--name-only', '--format=%an %s')).toBe(
    'Owner fix: the answer is wrong\n\napi/answer.txt',
  );
});

test('a copied file in any commit goes back to the agent, and cannot be approved', async () => {
  const script = `echo x >> "$TMPDIR/turns"; case $(wc -l < "$TMPDIR/turns" | tr -d ' ') in
    1) git add -f local.env; git commit -qm Add; git rm -q --cached local.env; ${COMMIT_FIX} ;;
    2) git reset -q --hard HEAD~2; { echo notes; cat local.env; } > notes.txt; ${COMMIT_FIX} ;;
    *) git reset -q --hard HEAD~1; ${COMMIT_FIX} ;;
  esac`;
  const { skep } = await localProject(script, {
    repo: { copy: { 'local.env': ownersFile() } },
    settings: { limits: { verify_retries: 1 } },
  });
  const run = await skep.fix(ISSUE);
  const failed = await skep.runReaches(run, 'failed');
  expect(failed.why).toContain('holds local.env, which is never pushed after 2 tries');
  expect(failed.actions.map(({ id }) => id)).not.toContain('review');
  await skep.call('runs.retry', { run });
  await skep.runReaches(run, 'done');
});

test('a missing source, a missing sub-folder and links out of the checkout are clear errors', async () => {
  const { skep, repository } = await localProject(COMMIT_FIX);
  const outside = temporaryFolder();
  symlinkSync(outside, join(repository.path, 'out'));
  repository.commit({});
  const failure = async (change: object) => {
    await skep.call('repos.update', { repo: 'me/app', copy: {}, workdir: null, ...change });
    return (await skep.runReaches(await skep.fix(ISSUE), 'failed')).why;
  };
  expect(await failure({ copy: { a: join(outside, 'gone') } })).toContain('does not exist');
  expect(await failure({ copy: { 'out/a': ownersFile() } })).toContain('out is a link');
  expect(await failure({ workdir: 'out' })).toContain('a link out of the repository');
  expect(await failure({ workdir: 'web' })).toContain('no folder web');
  expect(readdirSync(outside)).toEqual([]);
});

test("commits are signed with the owner's key before they are verified, or nothing is pushed", async () => {
  const { skep, repository } = await localProject(`${COMMIT_FIX}; echo more > more.txt`, {
    repo: { commit: { ...COMMIT, sign: true, sign_off: true } },
  });
  const key = join(skep.ownerHome, 'key');
  writeFileSync(join(skep.ownerHome, '.gitconfig'), '[gpg]\nformat = ssh\n[user]\nsigningKey = ~/key\n');
  const run = await skep.fix(ISSUE);
  expect((await skep.runReaches(run, 'failed')).why).toContain('could not be signed, so nothing was pushed');
  expect(await skep.call('items.list', {})).toHaveLength(1);

  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  await skep.call('runs.retry', { run });
  await skep.runReaches(run, 'done');
  const { verification } = await skep.call('items.get', { item: ISSUE });
  expect(verification).toMatchObject({ result: 'passed', sha: await merge(skep, run) });
  expect(repository.git('rev-parse', 'HEAD')).toBe(verification!.sha);

  writeFileSync(`${key}.allowed`, `${COMMIT.email} ${readFileSync(`${key}.pub`, 'utf8')}`);
  const format = '--format=%G? %(trailers:separator=;)';
  expect(
    repository.git('-c', `gpg.ssh.allowedSignersFile=${key}.allowed`, 'log', '-2', format).split('\n'),
  ).toEqual(Array(2).fill('G Signed-off-by: Owner <owner@example.test>'));
});

test.each([
  ['its line ends are changed', 'echo "* text=auto" > .gitattributes; cp local.env example.env'],
  [
    'git squeezes it into a message',
    'git commit -q --allow-empty -m "$(cat local.env)"; echo 42 > answer.txt',
  ],
  ['it is inside a large file', '(cat local.env; head -c 11000000 /dev/zero) > debug.log'],
])('a copied file is known when %s', async (_how, script) => {
  const owners = createRepository({ env: 'DB_PASS=dummy-value-one\r\n\r\n\r\nOTHER=dummy-value-two\r\n' });
  const repo = { copy: { 'local.env': join(owners.path, 'env') } };
  const { skep } = await localProject(script, { repo, settings: { limits: { verify_retries: 0 } } });
  expect((await skep.runReaches(await skep.fix(ISSUE), 'failed')).why).toContain('local.env');
});

test('a retry follows a convention that was turned on after the change was collected', async () => {
  const { skep, repository } = await localProject('echo 42 > answer.txt', { repo: { verify: 'sleep 600' } });
  const run = await skep.fix(ISSUE);
  await skep.itemReaches(ISSUE, 'verifying');
  await skep.call('runs.stop', { run });
  await skep.call('settings.set', { path: ['repos', 0, 'verify'], value: 'true' });
  await skep.call('settings.set', {
    path: ['repos', 0, 'commit'],
    value: { sign_off: true, name: 'Maintainer', email: 'm@example.test' },
  });
  await skep.call('runs.retry', { run });
  await skep.call('items.merge', {
    item: ISSUE,
    headSha: (await skep.itemReaches(ISSUE, 'ready')).pull!.headSha,
  });
  expect(repository.git('log', '-1', '--format=%B')).toContain('Signed-off-by: Maintainer');
});
