import { SkepError } from '../contract/errors.ts';
import { readDiff } from '../git/diff.ts';
import { acceptText } from '../ledger/acceptance.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, repoNamed, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { HOLD_LABEL, heldEntries, holdLabels } from '../policy/holds.ts';
import { folded } from '../policy/work-rules.ts';
import { itemNamed } from '../remotes/find-item.ts';
import { inspectHead } from '../remotes/inspect-head.ts';
import type { Remotes } from '../remotes/remotes.ts';
import type { Item } from '../store/tables/items.ts';
import type { HandlersOf } from '../views/subject.ts';
import { decisionCalls, type WaysToAgent } from './decision-calls.ts';
import { itemDetail, openItemRows } from './item-rows.ts';
import { labelAsKnown, ownerAsks } from './owner-writes.ts';
import type { TickCall } from './tick-calls.ts';

export function itemCalls(
  ledger: Ledger,
  remotes: Remotes,
  ways: () => WaysToAgent,
): Omit<HandlersOf<'items'>, 'items.fix' | TickCall> {
  const named = (ref: string): ReturnType<typeof itemNamed> => itemNamed(ledger, remotes, ref);

  /** An issue stands for Skep's pull request for it, as on its row. */
  function pullOf(item: Item): Item & { pull: NonNullable<Item['pull']> } {
    const { pull: entry } = ledger.facts.factsOf(item.id);
    if (!entry?.pull) throw new SkepError('refused', `#${item.number} has no open pull request by Skep.`);
    return { ...itemById(ledger, entry.id), pull: entry.pull };
  }

  return {
    ...decisionCalls(ledger, remotes, ways),

    'items.list': () => openItemRows(ledger),

    async 'items.get'({ item: ref }) {
      const { item, remote } = await named(ref);
      await Promise.all([remote.refresh(item), remote.refreshComments(item)]);
      return itemDetail(ledger, itemById(ledger, item.id));
    },

    async 'items.diff'({ item: ref, headSha }) {
      const { item, remote } = await named(ref);
      const { number, pull, state } = pullOf(item);
      if (!(await remote.mirror.has(headSha))) {
        await remote.forge.fetchPull(number);
        if (!(await remote.mirror.has(headSha)))
          throw new SkepError('not-found', `#${number} does not have that commit.`);
      }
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
      const { openedId } = await ownerAsks(ledger, repoNamed(ledger, repo).id, null, {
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
      await ownerAsks(ledger, item.repoId, item.id, { kind: 'comment', body });
    },

    async 'items.label'({ item: ref, label: typed, on }) {
      const { item } = await named(ref);
      const label = labelAsKnown(ledger, item, typed);
      if (on && folded(label) === HOLD_LABEL) mark(ledger, item.id, { levelHold: false });
      await ownerAsks(ledger, item.repoId, item.id, { kind: on ? 'add-label' : 'remove-label', label });
    },

    async 'items.update'({ item: ref, headSha }) {
      const { id, repoId } = pullOf((await named(ref)).item);
      await ownerAsks(ledger, repoId, id, { kind: 'update-branch', headSha });
    },

    async 'items.hold'({ item: ref }) {
      const { item } = await named(ref);
      mark(ledger, item.id, { levelHold: false });
      await ownerAsks(ledger, item.repoId, item.id, { kind: 'add-label', label: HOLD_LABEL });
    },

    async 'items.release'({ item: ref }) {
      const { item } = await named(ref);
      const facts = ledger.facts.factsOf(item.id);
      const releases = heldEntries(facts).flatMap((entry) =>
        holdLabels(entry, facts.work).map((label) =>
          ownerAsks(ledger, item.repoId, entry.id, { kind: 'remove-label', label }),
        ),
      );
      await Promise.all(releases);
    },

    async 'items.merge'({ item: ref, headSha, baseRef }) {
      const { item, remote } = await named(ref);
      const { id, repoId, runId } = pullOf(item);
      await inspectHead(ledger, remote, id);
      // Never the stored target, which may have been changed since the owner looked.
      const repo = repoById(ledger, repoId);
      const expected = runId ? runById(ledger, runId).baseBranch : repo.defaultBranch;
      const method = settingsOfRepo(ledger, repo).merge;
      await ownerAsks(ledger, repoId, id, { kind: 'merge', headSha, baseRef: baseRef ?? expected!, method });
    },
  };
}
