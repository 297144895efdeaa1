import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { removeTemporaryFolders } from '../../support/git.ts';
import {
  giteaSkipReason,
  startGitea,
  type Gitea,
  type GiteaPull,
  type GiteaRepo,
} from '../../support/gitea.ts';
import { shellAgent, Skep, stopEverySkep, until } from '../../support/skep.ts';

type GiteaCommit = { sha: string; commit: { message: string } };

const KEEP_PROMPT = 'cp "$SKEP_PROMPT_FILE" "prompt-$(git rev-list --count HEAD).txt"';
const APPROVE = `[ "$SKEP_ROLE" != reviewer ] || exec skep tool submit_review '{"verdict":"approve"}'`;

describe.skipIf(await giteaSkipReason('what follows a merge, on Gitea'))('on Gitea', () => {
  let gitea: Gitea;
  beforeAll(async () => void (gitea = await startGitea()));
  afterEach(stopEverySkep);
  afterAll(() => gitea.stop());
  afterAll(removeTemporaryFolders);

  async function project(
    script: string,
    own: object = {},
    settings: object = {},
    title = 'The answer is wrong',
  ) {
    const repo = await gitea.createRepo({ files: { 'answer.txt': '41\n' } });
    await repo.status((await repo.tip())!, 'ci', 'success');
    await repo.openIssue({ title, body: 'It should be 42.' });
    const skep = await new Skep(
      {
        forges: { home: { kind: 'gitea', url: gitea.url, token_env: 'GITEA_TOKEN', poll: '1s' } },
        repos: [{ name: repo.name, forge: 'home', verify: 'true', ...own }],
        limits: { load: 1000, free_memory_mb: 0, free_disk_mb: 0 },
        ...shellAgent(script),
        ...settings,
      },
      { GITEA_TOKEN: gitea.token },
    ).start();
    return { repo, skep, ref: (number: number) => `${repo.name}#${number}` };
  }

  const pullOf = (repo: GiteaRepo, number: number) => repo.api<GiteaPull>('GET', `/pulls/${number}`);
  const mergeOnForge = (repo: GiteaRepo, number: number) =>
    until('the merge', () => repo.api('POST', `/pulls/${number}/merge`, { Do: 'merge' }).then(() => true));
  const mergeInSkep = (skep: Skep, item: string, headSha: string) =>
    until('the merge', () => skep.call('items.merge', { item, headSha }).then(() => true));

  async function promptIn(skep: Skep, run: string) {
    await skep.runReaches(run, 'done');
    const { files } = await skep.call('runs.diff', { run });
    return JSON.stringify(files.findLast(({ path }) => path.startsWith('prompt-')));
  }

  test("a failed end-to-end test of a person's merge outlives a crash, and Not complete retries from the new base", async () => {
    const { repo, skep, ref } = await project(`${KEEP_PROMPT}; echo 42 > answer.txt`, {
      e2e: 'echo "the answer is $(cat answer.txt)"; exit 3',
    });
    await skep.runReaches(await skep.fix(ref(1)), 'done');
    await skep.call('app.pause', { paused: true });
    await mergeOnForge(repo, 2);
    const delivered = async () => (await skep.call('deliveries.list', {}))[0];
    expect(await until('the delivery', delivered)).toMatchObject({
      id: ref(2),
      issue: ref(1),
      e2e: { state: 'due' },
    });
    await skep.call('deliveries.verify', { item: ref(2) });
    expect(await delivered()).toBeUndefined();
    await skep.crashAndRestart();
    await skep.call('app.pause', { paused: false });

    const { e2e } = await until('the failure to come back', delivered);
    expect(e2e).toMatchObject({
      state: 'failed',
      sha: await repo.tip(),
      output: expect.stringContaining('the answer is 42'),
    });
    expect((await repo.issue(1)).state).toBe('closed');
    await expect(skep.call('deliveries.notComplete', { item: ref(2), note: ' ' })).rejects.toThrow(
      'Say what is missing',
    );
    await expect(skep.call('deliveries.verify', { item: ref(1) })).rejects.toThrow(
      'not a merged pull request',
    );

    const again = () => skep.call('deliveries.notComplete', { item: ref(2), note: 'Explain it too.' });
    const prompt = await promptIn(skep, (await again()).run);
    for (const text of ['It should be 42.', 'Explain it too.', 'the answer is 42'])
      expect(prompt).toContain(text);
    expect((await repo.issue(1)).state).toBe('open');
    const commits = await repo.api<{ parents: { sha: string }[] }[]>('GET', '/pulls/3/commits');
    expect(commits.map(({ parents }) => parents[0]!.sha)).toEqual([await repo.tip()]);
    await expect(again()).rejects.toThrow('already');
    expect(await delivered()).toBeUndefined();
    expect(skep.output.match(/End-to-end test failed/g)).toHaveLength(1);
  });

  test('a partial fix closes nothing, and what remains reaches the issue and the next run', async () => {
    const { repo, skep, ref } = await project(
      `${KEEP_PROMPT}; git add -A; git commit -qm "Fixes #1, in part"
      skep tool describe_change '{"title":"A start","summary":"This fixes #1.","remaining":"- The docs, which close #1"}'
      skep tool describe_change '{"title":"A good start","summary":"This fixes #1."}'`,
      {},
      { level: 3, review: { auto: 'off' } },
    );
    await skep.runReaches(await skep.fix(ref(1)), 'done');
    await until("the level's hold", async () => (await repo.issue(2)).labels.length === 1);
    const { body, head } = await pullOf(repo, 2);
    expect(body).toMatch(/^Refs #1\n[^]*## What remains\n\n- The docs, which refs #1/);
    const commits = await repo.api<GiteaCommit[]>('GET', '/pulls/2/commits');
    expect(commits.map(({ commit }) => commit.message)).toEqual(['refs #1, in part\n']);

    await mergeInSkep(skep, ref(2), head.sha);
    await until('the tidying', async () => (await repo.issue(2)).labels.length === 0);
    expect(await repo.tip(head.label)).toBeNull();
    expect((await repo.issue(1)).state).toBe('open');
    expect((await repo.comments(1)).map((comment) => comment.body)).toEqual([
      expect.stringContaining('- The docs'),
    ]);
    expect(await promptIn(skep, await skep.fix(ref(1)))).toContain('- The docs');
  });

  test("an outsider's commits are adopted only once accepted, unchanged, and credited in a squash", async () => {
    const { repo, skep, ref } = await project(
      `if [ ! -e "$TMPDIR/tried" ]; then git rev-parse HEAD > "$TMPDIR/tried"; git commit -q --amend -m Mine
       else git reset -q --hard "$(cat "$TMPDIR/tried")"; ${KEEP_PROMPT}; skep tool read_item >> prompt-2.txt; fi`,
      { merge: 'squash', commit: { sign_off: true, name: 'Owner', email: 'owner@example.test' } },
    );
    const { full_name: fork } = await repo.api<{ full_name: string }>('POST', '/forks', {}, 'outsider');
    const file = { content: btoa('new\n'), message: 'Begin', signoff: true };
    await gitea.api('POST', `/repos/${fork}/contents/new.txt`, file, 'outsider');
    const opening = {
      title: 'STRANGE title',
      body: 'STRANGE words. Closes #1',
      head: 'outsider:main',
      base: 'main',
    };
    const headSha = (await repo.api<GiteaPull>('POST', '/pulls', opening, 'outsider')).head.sha;
    const item = ref(2);
    const adopt = (sha = headSha) =>
      skep.call('deliveries.adopt', { item, headSha: sha, note: 'Add tests.' });
    await expect(adopt()).rejects.toThrow('only after you accept it');
    const { digest } = await skep.call('items.get', { item });
    await skep.call('pulls.accept', { item, headSha, digest });
    await expect(adopt('0'.repeat(40))).rejects.toThrow('new commits');

    const { run } = await adopt();
    await expect(adopt()).rejects.toThrow(`Run ${run} has adopted #2 already`);
    expect(await skep.item(item)).toMatchObject({ band: 'waiting', why: expect.stringContaining('Adopted') });
    const prompt = await promptIn(skep, run);
    for (const text of ['Add tests.', 'It should be 42.', 'must stay exactly'])
      expect(prompt).toContain(text);
    expect(prompt).not.toContain('STRANGE');
    const ours = await pullOf(repo, 3);
    expect(ours.body).toMatch(/^Closes #1\n\nThis carries on #2 by @outsider/);
    const commits = await repo.api<GiteaCommit[]>('GET', '/pulls/3/commits');
    expect(commits.map(({ sha }) => sha)).toEqual([ours.head.sha, headSha]);
    expect(commits[0]!.commit.message).toContain('Signed-off-by: Owner');

    await mergeInSkep(skep, ref(3), ours.head.sha);
    const { commit } = await repo.api<GiteaCommit>('GET', `/git/commits/${await repo.tip()}`);
    expect(commit.message).toMatch(/^Co-authored-by: outsider <.*\nSigned-off-by: outsider </m);
    expect(await pullOf(repo, 2)).toMatchObject({ state: 'open', head: { sha: headSha } });
    expect(await repo.comments(2)).toEqual([]);
  });

  test("level 6 tidies up after another role's merge, and a red base is reverted with no agent", async () => {
    const { repo, skep, ref } = await project(
      `${APPROVE}; echo 42 > answer.txt`,
      {},
      { level: 6 },
      'The docs are wrong',
    );
    const revert = () => skep.call('deliveries.revert', { repo: repo.name });
    await expect(revert()).rejects.toThrow('nothing to revert');
    const { head } = await until('the pull request', () => pullOf(repo, 2));
    await repo.status(head.sha, 'ci', 'success');
    await until('the tidying', async () => (await repo.tip(head.label)) === null);
    const { history } = await skep.call('items.get', { item: ref(2) });
    expect(history.filter(({ text }) => text.startsWith('Did not'))).toEqual([]);
    expect((await skep.call('runs.list', {})).at(-1)).toMatchObject({ role: 'guide' });

    await repo.status((await repo.tip())!, 'ci', 'failure');
    const [first, second] = await until('the train to stop', () => Promise.all([revert(), revert()]));
    expect(second).toEqual(first);
    expect(await revert()).toEqual(first);
    await skep.runReaches(first.run, 'done');
    const undoing = await pullOf(repo, 3);
    expect(undoing).toMatchObject({
      title: 'Revert #2',
      body: expect.stringContaining('The verify command passed'),
    });
    expect(undoing.body).not.toContain('Written by');
    expect(await repo.readFile('answer.txt', undoing.head.sha)).toBe('41\n');
  });
});
