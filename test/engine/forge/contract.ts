import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ForgeError, type Forge, type ForgeFailure } from '../../../engine/forge/forge.ts';
import type { Mirror } from '../../../engine/git/mirror.ts';
import { repositoryAt, temporaryFolder, type Files } from '../../support/git.ts';

/** A new repository whose default branch is `main` and holds a README.md. */
export interface Subject {
  forge: Forge;
  mirror: Mirror;
  /** Somebody other than Skep commits to `main`. */
  moveBase(files: Files): Promise<string>;
}

const AWKWARD_TEXT = 'Quotes " \' $(date) `x` {owner} :name %20 & <b>é 蜂 🐝</b>';

/** Commits in a workspace and brings the commit into the mirror, as a run does. */
export async function commitOn(mirror: Mirror, parent: string, files: Files): Promise<string> {
  const folder = temporaryFolder();
  const workspace = repositoryAt(join(folder, 'workspace'));
  await mirror.createClone(workspace.path);
  workspace.git('checkout', '--detach', parent);
  workspace.commit(files);
  workspace.git('bundle', 'create', join(folder, 'work.bundle'), `${parent}..HEAD`);
  return mirror.importBundle(join(folder, 'work.bundle'), 'refs/runs/test');
}

export async function propose(
  { forge, mirror }: Pick<Subject, 'forge' | 'mirror'>,
  files: Files = { 'fix.txt': 'fixed\n' },
  { body = '', branch = 'skep/fix' } = {},
) {
  const sha = await commitOn(mirror, await forge.fetchBranch('main'), files);
  await forge.push(branch, sha);
  const pull = await forge.openPull({ title: 'Fix it', body, head: branch, base: 'main' });
  return { pull, sha };
}

export async function expectFailure(work: Promise<unknown>, failure: ForgeFailure, message: RegExp | string) {
  const error = await work.then(
    () => 'no failure',
    (thrown: unknown) => thrown,
  );
  expect(error).toBeInstanceOf(ForgeError);
  expect((error as ForgeError).message).toMatch(message);
  expect(error).toMatchObject({ failure });
  return error as ForgeError;
}

/** Tries again while the forge is busy, as the outbox does. */
export async function mergeWhenReady(forge: Forge, number: number, sha: string): Promise<void> {
  let attempt = Promise.resolve();
  const failure = () => (attempt = forge.merge(number, sha)).catch((error: ForgeError) => error.failure);
  await expect.poll(failure, { timeout: 180_000, interval: 200 }).not.toBe('busy');
  return attempt;
}

/** What every forge must do. */
export function forgeContract(create: () => Promise<Subject>): void {
  it('describes the repository, and trusts its viewer but no stranger', async () => {
    const { forge } = await create();
    const facts = await forge.describe();
    expect(facts).toMatchObject({ defaultBranch: 'main', canPush: true });
    expect(await forge.canWrite(facts.viewer)).toBe(true);
    for (const stranger of ['nobody-at-all', '', '..', `${facts.viewer}/permission?`]) {
      expect(await forge.canWrite(stranger)).toBe(false);
    }
  });

  it('keeps the text of an issue and its comments exactly', async () => {
    const { forge } = await create();
    const { viewer } = await forge.describe();
    const body = `${AWKWARD_TEXT}\n\n<!-- nonce -->`;
    const issue = await forge.openIssue({ title: AWKWARD_TEXT, body });
    expect(issue).toMatchObject({
      kind: 'issue',
      title: AWKWARD_TEXT,
      body,
      author: viewer,
      state: 'open',
      pull: null,
    });
    expect(await forge.item(issue)).toEqual(issue);
    const written = [await forge.comment(issue, body), await forge.comment(issue, 'Second')];
    expect(written[0]).toMatchObject({ author: viewer, body });
    expect(await forge.comments(issue)).toEqual(written);
  });

  it('knows no item under a wrong number or kind', async () => {
    const subject = await create();
    const { forge } = subject;
    const issue = await forge.openIssue({ title: 'An issue', body: '' });
    const { pull } = await propose(subject);
    const absent = { kind: 'issue', number: 99 } as const;
    expect(await forge.item(absent)).toBeNull();
    expect(await forge.item({ kind: 'pr', number: issue.number })).toBeNull();
    expect(await forge.item({ kind: 'issue', number: pull.number })).toBeNull();
    await expectFailure(forge.comment(absent, 'Hello'), 'missing', '#99');
    await expectFailure(forge.comments(absent), 'missing', '#99');
    await expectFailure(forge.addLabel(absent, 'hold'), 'missing', '#99');
    await expectFailure(forge.close(absent), 'missing', '#99');
    await expectFailure(forge.fetchPull(99), 'missing', '#99');
    await expectFailure(forge.merge(99, 'a'.repeat(40)), 'missing', '#99');
  });

  it('labels, closes and reopens, and repeating any is harmless', async () => {
    const { forge } = await create();
    const issue = await forge.openIssue({ title: 'An issue', body: '' });
    for (const label of ['on hold', 'on hold', '2024']) await forge.addLabel(issue, label);
    expect((await forge.item(issue))!.labels.toSorted()).toEqual(['2024', 'on hold']);
    for (const label of ['on hold', 'on hold', 'unknown']) await forge.removeLabel(issue, label);
    await forge.close(issue);
    await forge.close(issue);
    expect(await forge.item(issue)).toMatchObject({ labels: ['2024'], state: 'closed' });
    await forge.reopen(issue);
    await forge.reopen(issue);
    expect(await forge.item(issue)).toMatchObject({ state: 'open' });
  });

  it('lists every open item first, and then what changed', async () => {
    const subject = await create();
    const { forge } = subject;
    const [open, closed] = [
      await forge.openIssue({ title: 'Open', body: '' }),
      await forge.openIssue({ title: 'Closed', body: '' }),
    ];
    const { pull } = await propose(subject);
    await forge.close(closed);
    const first = await forge.changes(null);
    expect(first.complete).toBe(true);
    expect(first.items.map(({ number }) => number).toSorted()).toEqual([open.number, pull.number]);

    await forge.addLabel(open, 'bug');
    await forge.close(pull);
    const added = await forge.openIssue({ title: 'New', body: '' });
    const { items } = await forge.changes(first.cursor);
    const byNumber = Object.fromEntries(items.map((item) => [item.number, item]));
    expect(Object.keys(byNumber)).toHaveLength(items.length);
    expect(byNumber).toMatchObject({
      [open.number]: { labels: ['bug'] },
      [pull.number]: { kind: 'pr', state: 'closed', pull: { headRef: 'skep/fix' } },
      [added.number]: { title: 'New' },
    });
  });

  it('finds what the viewer opened, in any state', async () => {
    const subject = await create();
    const { forge } = subject;
    const since = Date.now();
    const issue = await forge.openIssue({ title: 'An issue', body: 'nonce-1' });
    const { pull } = await propose(subject, undefined, { body: 'nonce-2' });
    await forge.close(issue);
    expect(await forge.openedByViewer('issue', since)).toMatchObject([
      { number: issue.number, body: 'nonce-1' },
    ]);
    expect(await forge.openedByViewer('pr', since)).toMatchObject([
      { body: 'nonce-2', pull: { headSha: pull.pull!.headSha } },
    ]);
    expect(await forge.openedByViewer('issue', since + 3_600_000)).toEqual([]);
  });

  it('fetches a branch as it moves, and names one that is missing', async () => {
    const { forge, mirror, moveBase } = await create();
    await forge.fetchBranch('main');
    const moved = await moveBase({ 'news.txt': 'news\n' });
    expect(await forge.fetchBranch('main')).toBe(moved);
    expect(await mirror.resolve('refs/heads/main')).toBe(moved);
    await expectFailure(forge.fetchBranch('absent'), 'missing', 'no branch named absent');
    await expectFailure(forge.fetchBranch('*'), 'rejected', 'not a name');
  });

  it('pushes only forwards, and deletes a branch only at the given commit', async () => {
    const { forge, mirror } = await create();
    const base = await forge.fetchBranch('main');
    const first = await commitOn(mirror, base, { 'a.txt': '1\n' });
    const second = await commitOn(mirror, first, { 'a.txt': '2\n' });
    for (const sha of [first, first, second, first]) await forge.push('skep/é', sha);
    const rival = await commitOn(mirror, base, { 'a.txt': '3\n' });
    await expectFailure(forge.push('skep/é', rival), 'rejected', 'never overwrites');
    await expectFailure(forge.push('skep/é', ''), 'rejected', 'no commit');
    await forge.deleteBranch('skep/é', first);
    expect(await forge.fetchBranch('skep/é')).toBe(second);
    await forge.deleteBranch('skep/é', second);
    await forge.deleteBranch('skep/é', second);
    await expectFailure(forge.fetchBranch('skep/é'), 'missing', 'no branch');
  });

  it('opens one pull request for a branch, and none for a branch that is missing', async () => {
    const subject = await create();
    const { forge } = subject;
    const { pull, sha } = await propose(subject);
    expect(pull).toMatchObject({
      kind: 'pr',
      state: 'open',
      pull: { headSha: sha, headRef: 'skep/fix', baseRef: 'main', fromFork: false, draft: false },
    });
    expect(await forge.fetchPull(pull.number)).toBe(sha);
    expect(await forge.checks(sha)).toEqual([]);
    expect(await forge.checkLogs(sha, ['build'])).toEqual([{ name: 'build', text: null }]);
    const again = { title: 'Again', body: '', head: 'skep/fix', base: 'main' };
    await expectFailure(forge.openPull(again), 'rejected', 'already exists');
    await expectFailure(forge.openPull({ ...again, head: 'absent' }), 'missing', 'absent');
  });

  it('merges over a base that moved, closes the issue, and remembers the head', async () => {
    const subject = await create();
    const { forge, mirror } = subject;
    const issue = await forge.openIssue({ title: 'Broken', body: '' });
    const mentioned = await forge.openIssue({ title: 'Related', body: '' });
    const { pull, sha } = await propose(subject, undefined, {
      body: `Closes #${issue.number}. See #${mentioned.number}.`,
    });
    await subject.moveBase({ 'news.txt': 'news\n' });
    await mergeWhenReady(forge, pull.number, sha);
    await forge.merge(pull.number, sha);
    await forge.deleteBranch('skep/fix', sha);
    await forge.close(pull);

    expect(await mirror.listFiles(await forge.fetchBranch('main'))).toEqual([
      'README.md',
      'fix.txt',
      'news.txt',
    ]);
    expect(await forge.item(pull)).toMatchObject({
      state: 'merged',
      pull: { headSha: sha, headRef: 'skep/fix' },
    });
    expect(await forge.fetchPull(pull.number)).toBe(sha);
    expect(await forge.item(issue)).toMatchObject({ state: 'closed' });
    expect(await forge.item(mentioned)).toMatchObject({ state: 'open' });
  });

  it('merges neither a head that moved nor a closed pull request', async () => {
    const subject = await create();
    const { forge, mirror } = subject;
    const base = await forge.fetchBranch('main');
    const { pull, sha } = await propose(subject);
    const newer = await commitOn(mirror, sha, { 'more.txt': 'more\n' });
    await forge.push('skep/fix', newer);
    await expectFailure(forge.merge(pull.number, sha), 'rejected', 'has changed since');
    expect(await forge.item(pull)).toMatchObject({ pull: { headSha: newer } });
    await forge.close(pull);
    await expectFailure(forge.merge(pull.number, newer), 'rejected', 'is closed');
    expect(await forge.fetchBranch('main')).toBe(base);
  });

  it("lists the repository's labels, and finds no rule or review where there is none", async () => {
    const subject = await create();
    const { forge } = subject;
    const { pull } = await propose(subject);
    await forge.addLabel(pull, 'needs-spec');
    expect(await forge.labels()).toContain('needs-spec');
    expect(await forge.rules('main')).toMatchObject({
      requiredChecks: [],
      requiredApprovals: 0,
      strict: false,
      mergeQueue: false,
    });
    expect(await forge.reviews(pull.number)).toEqual([]);
  });

  it('brings a branch up to date, but only from the head that was seen', async () => {
    const subject = await create();
    const { forge, mirror } = subject;
    const { pull, sha } = await propose(subject);
    const moved = await subject.moveBase({ 'news.txt': 'news\n' });
    await expectFailure(forge.updateBranch(pull.number, moved), 'rejected', 'has changed since');
    await forge.updateBranch(pull.number, sha);
    const updated = await forge.fetchBranch('skep/fix');
    expect([await mirror.isAncestor(sha, updated), await mirror.isAncestor(moved, updated)]).toEqual([
      true,
      true,
    ]);
    await forge.updateBranch(pull.number, updated);
    expect(await forge.fetchBranch('skep/fix')).toBe(updated);
  });

  it('reports a conflict that a move of the base made, and names the file', async () => {
    const subject = await create();
    const { forge } = subject;
    const { pull, sha } = await propose(subject, { 'README.md': 'ours\n' });
    const { cursor } = await forge.changes(null);
    const mergeable = async () => (await forge.changes(cursor)).items[0]?.pull?.mergeable;
    await expect.poll(mergeable, { timeout: 180_000 }).toBe(true);
    await subject.moveBase({ 'README.md': 'theirs\n' });
    await expect.poll(mergeable, { timeout: 180_000 }).toBe(false);
    await expectFailure(forge.merge(pull.number, sha), 'rejected', 'conflicts in README.md');
  });
}
