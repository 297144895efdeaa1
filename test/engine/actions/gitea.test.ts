import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { giteaSkipReason, type GiteaPull } from '../../support/gitea.ts';
import { PNG } from '../../support/images.ts';
import { shellAgent, Skep, until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { giteaProjects } from '../pipeline/gitea-project.ts';

describe.skipIf(await giteaSkipReason('actions on Gitea'))('on Gitea', () => {
  const giteaProject = giteaProjects();

  test("needs-human is a label, and a decline closes the issue with Skep's pull request", async () => {
    const { repo, skep, issue } = await giteaProject();
    await skep.fix(issue);
    await skep.itemReaches(issue, 'ready');
    await skep.call('items.needsHuman', { item: issue, on: true });
    expect((await repo.issue(1)).labels).toMatchObject([{ name: 'needs-human' }]);
    await skep.call('items.needsHuman', { item: `${repo.name}#2`, on: false });
    expect((await repo.issue(1)).labels).toEqual([]);

    await skep.call('items.close', { item: issue, as: 'declined', note: 'It is 41 by design.' });
    expect(await repo.pulls()).toMatchObject([{ state: 'closed', merged: false }]);
    expect(await repo.comments(1)).toMatchObject([{ body: expect.stringMatching(/^It is 41 by design/) }]);
    await repo.api('PATCH', '/issues/1', { state: 'open' });
    expect(await skep.call('items.reevaluate', { item: issue })).toMatchObject({
      changes: ['#1 is open.', 'It moved from Closed to Outside.'],
      why: 'You declined it, so it starts only if you press Fix.',
    });
  });

  test("a reporter's upload to a private repository reaches the agent", async () => {
    const script = `cp "$(sed -n 's/^- \\(.*image-.*\\)/\\1/p' "$SKEP_PROMPT_FILE")" "$TMPDIR/seen"; ${WAIT_FOR_RELEASE}`;
    const { gitea, repo, skep, issue } = await giteaProject({ script, author: 'outsider', isPrivate: true });
    const body = new FormData();
    body.set('attachment', new File([PNG], 'shot.png'));
    const headers = { authorization: `token ${await gitea.createToken('outsider')}` };
    const sent = await fetch(`${gitea.url}/api/v1/repos/${repo.name}/issues/1/assets`, {
      method: 'POST',
      body,
      headers,
    });
    const { uuid } = (await sent.json()) as { uuid: string };
    await repo.comment(1, `<img width="256" alt="shot.png" src="attachments/${uuid}">`, 'outsider');

    const [, image] = await skep.call('items.outsiders', { item: issue });
    await skep.call('items.tick', { item: issue, keys: [image!.key] });
    await skep.call('items.accept', {
      item: issue,
      digest: (await skep.call('items.get', { item: issue })).digest,
    });
    const run = await skep.fix(issue);
    await skep.agentWaits(run);
    expect(readFileSync(skep.scratch(run, 'seen')).equals(PNG)).toBe(true);
  });

  test('a close waits for write access, and goes on when it is given', async () => {
    const { gitea, repo, issue } = await giteaProject();
    const settings = {
      forges: { home: { kind: 'gitea', url: gitea.url, token_env: 'TOKEN', poll: '1h' } },
      repos: [{ name: repo.name, forge: 'home' }],
      ...shellAgent('true'),
    };
    const skep = await new Skep(settings, { TOKEN: await gitea.createToken('outsider') }).start();
    await skep.call('items.close', { item: issue, as: 'read' });
    expect((await skep.item(issue))!.why).toContain(
      `lacks write access to ${repo.name}, which it needs to close it`,
    );
    await repo.api('PUT', '/collaborators/outsider', { permission: 'write' });
    await until('the close', async () => (await repo.issue(1)).state === 'closed');
  });

  test("a fork's waiting workflow is the owner's move, which this version takes only on its own page", async () => {
    const { gitea, repo, skep } = await giteaProject();
    const workflow = 'on: pull_request\njobs:\n  test:\n    runs-on: test\n    steps: [{ run: "true" }]\n';
    await repo.commit('main', { '.gitea/workflows/ci.yml': workflow });
    const as = 'outsider';
    const fork = await repo.api<{ full_name: string }>('POST', '/forks', {}, as);
    await gitea.api(
      'POST',
      `/repos/${fork.full_name}/contents/note.txt`,
      { content: btoa('A note'), new_branch: 'note' },
      as,
    );
    const { head } = await repo.api<GiteaPull>(
      'POST',
      '/pulls',
      { title: 'A note', head: 'outsider:note', base: 'main' },
      as,
    );
    const own = await repo.openPull({ title: 'From a branch' });
    const item = `${repo.name}#2`;
    await until("the owner's move", async () => {
      await skep.call('items.reevaluate', { item });
      return (await skep.item(item))!.lead === 'approve-workflows';
    });
    expect((await skep.item(item))!.why).toBe('Its workflows run only if you let them: ci.yml.');
    expect((await skep.call('items.get', { item: `${repo.name}#${own.number}` })).lead).toBeNull();
    await expect(skep.call('items.approveWorkflows', { item, headSha: head.sha })).rejects.toThrow(
      /only on its own pages\. Approve it at http:.*\/actions\/runs\/1$/,
    );
  });
});
