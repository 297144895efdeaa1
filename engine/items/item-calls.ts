import { SkepError } from '../contract/errors.ts';
import type { Write } from '../contract/intents.ts';
import { readDiff } from '../git/diff.ts';
import { acceptText } from '../ledger/acceptance.ts';
import { outcomeOf, submit } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, repoNamed, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { HOLD_LABEL, heldEntries, holdLabels } from '../policy/holds.ts';
import { folded, labelAmong } from '../policy/work-rules.ts';
import { itemNamed } from '../remotes/find-item.ts';
import { inspectHead } from '../remotes/inspect-head.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Intent } from '../store/tables/intents.ts';
import type { Item } from '../store/tables/items.ts';
import type { HandlersOf } from '../views/subject.ts';
import { itemDetail, openItemRows } from './item-rows.ts';

export function itemCalls(ledger: Ledger, remotes: Remotes): Omit<HandlersOf<'items'>, 'items.fix'> {
  const named = (ref: string): ReturnType<typeof itemNamed> => itemNamed(ledger, remotes, ref);

  function ownerAsks(repoId: number, itemId: number | null, write: Write): Promise<Intent> {
    return outcomeOf(
      ledger,
      submit(ledger, { write, repoId, itemId, runId: null, actor: 'owner', authority: 'owner' }),
    );
  }

  /** An issue stands for Skep's pull request for it, as on its row. */
  function pullOf(item: Item): Item & { pull: NonNullable<Item['pull']> } {
    const { pull: entry } = ledger.facts.factsOf(item.id);
    if (!entry?.pull) throw new SkepError('refused', `#${item.number} has no open pull request by Skep.`);
    return { ...itemById(ledger, entry.id), pull: entry.pull };
  }

  return {
    'items.list': () => openItemRows(ledger),

    async 'items.get'({ item: ref }) {
      const { item, remote } = await named(ref);
      await Promise.all([remote.refresh(item), remote.refreshComments(item)]);
      return itemDetail(ledger, itemById(ledger, item.id));
    },

    async 'items.diff'({ item: ref, headSha }) {
      const { item, remote } = await named(ref);
      const { number, pull, state } = pullOf(item);
      if (!(await remote.mirror.has(headSha))) await remote.forge.fetchPull(number);
      if (!(await remote.mirror.has(headSha)))
        throw new SkepError('not-found', `#${number} does not have that commit.`);
      // A stale base would show other people's merged work as part of this change.
      const baseSha = await remote.forge.fetchBranch(pull.baseRef).catch(async (error: unknown) => {
        const lastKnown = await remote.mirror.resolve(`refs/heads/${pull.baseRef}`);
        if (lastKnown === null) throw error;
        return lastKnown;
      });
      if (state === 'merged' && (await remote.mirror.isAncestor(headSha, baseSha))) {
        const { run } = ledger.facts.factsOf(item.id);
        const started = run && runById(ledger, run.id).baseSha;
        if (started) return readDiff(remote.mirror, started, headSha);
      }
      return readDiff(remote.mirror, baseSha, headSha);
    },

    async 'items.create'({ repo, title, body }) {
      const { openedId } = await ownerAsks(repoNamed(ledger, repo).id, null, {
        kind: 'open-issue',
        title,
        body,
      });
      return { item: openedId === null ? null : ledger.facts.factsOf(openedId).item.ref };
    },

    async 'items.accept'({ item: ref, digest }) {
      const { item } = await named(ref);
      acceptText(ledger, item, digest);
    },

    async 'items.comment'({ item: ref, body }) {
      const { item } = await named(ref);
      await ownerAsks(item.repoId, item.id, { kind: 'comment', body });
    },

    async 'items.label'({ item: ref, label: typed, on }) {
      const { item } = await named(ref);
      // Gitea would otherwise make a second label that differs only in case.
      const known = [...item.labels, ...repoById(ledger, item.repoId).labels];
      const label = known.find((name) => name === typed) ?? labelAmong(known, [folded(typed)]) ?? typed;
      if (on && folded(label) === HOLD_LABEL) mark(ledger, item.id, { levelHold: false });
      await ownerAsks(item.repoId, item.id, { kind: on ? 'add-label' : 'remove-label', label });
    },

    async 'items.update'({ item: ref, headSha }) {
      const { id, repoId } = pullOf((await named(ref)).item);
      await ownerAsks(repoId, id, { kind: 'update-branch', headSha });
    },

    async 'items.hold'({ item: ref }) {
      const { item } = await named(ref);
      mark(ledger, item.id, { levelHold: false });
      await ownerAsks(item.repoId, item.id, { kind: 'add-label', label: HOLD_LABEL });
    },

    async 'items.release'({ item: ref }) {
      const { item } = await named(ref);
      const facts = ledger.facts.factsOf(item.id);
      const releases = heldEntries(facts).flatMap((entry) =>
        holdLabels(entry, facts.work).map((label) =>
          ownerAsks(item.repoId, entry.id, { kind: 'remove-label', label }),
        ),
      );
      await Promise.all(releases);
    },

    async 'items.close'({ item: ref }) {
      const { item } = await named(ref);
      await ownerAsks(item.repoId, ledger.facts.factsOf(item.id).pull?.id ?? item.id, { kind: 'close' });
    },

    async 'items.merge'({ item: ref, headSha, baseRef }) {
      const { item, remote } = await named(ref);
      const { id, repoId, runId } = pullOf(item);
      await inspectHead(ledger, remote, id);
      // Never the stored target, which may have been changed since the owner looked.
      const repo = repoById(ledger, repoId);
      const expected = runId ? runById(ledger, runId).baseBranch : repo.defaultBranch;
      const method = settingsOfRepo(ledger, repo).merge;
      await ownerAsks(repoId, id, { kind: 'merge', headSha, baseRef: baseRef ?? expected!, method });
    },
  };
}
