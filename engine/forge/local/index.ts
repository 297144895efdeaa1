import { eq, gt } from 'drizzle-orm';
import pLimit from 'p-limit';
import type { MergeMethod } from '../../contract/settings.ts';
import type { Mirror } from '../../git/mirror.ts';
import type { Store } from '../../store/store.ts';
import { localItems } from '../../store/tables/local-forge.ts';
import { NO_RULES } from '../defaults.ts';
import { asForgeError, methodNotAllowed } from '../failures.ts';
import type { Forge, ForgeItem, ItemKey } from '../forge.ts';
import { LocalPulls } from './pulls.ts';
import { LocalRecords, VIEWER, type LocalItem } from './records.ts';
import { OwnerRepository } from './repository.ts';

export interface LocalOptions {
  store: Store;
  repoId: number;
  path: string;
  mirror: Mirror;
  now: () => number;
}

/** A git repository on this machine, whose issues and pull requests Skep keeps itself. */
export function createLocalForge({ store, repoId, path, mirror, now }: LocalOptions): Forge {
  const records = new LocalRecords(store, repoId, now);
  const repository = new OwnerRepository(path, mirror);
  const pulls = new LocalPulls(records, repository, mirror);
  const queue = pLimit(1);

  /** One call at a time, so that no push or close slips in between a merge's check and its move. */
  function inTurn<Input extends unknown[], Result>(
    work: (...input: Input) => Result | Promise<Result>,
  ): (...input: Input) => Promise<Result> {
    return (...input) =>
      queue(work, ...input).catch((error: unknown) => Promise.reject(asForgeError(error, 'rejected')));
  }

  function toItem(row: LocalItem): ForgeItem {
    const { kind, number, title, body, state, labels, createdAt, updatedAt } = row;
    const pull = kind === 'pr' && {
      headSha: row.headSha!,
      headRef: row.headRef!,
      baseRef: row.baseRef!,
      fromFork: false,
      draft: false,
      mergeable: pulls.mergeable(row),
    };
    const account = { author: VIEWER, assignees: [], url: null };
    return { kind, number, title, body, state, labels, createdAt, updatedAt, ...account, pull: pull || null };
  }

  async function fresh(row: LocalItem): Promise<ForgeItem> {
    await pulls.refresh(row);
    return toItem(records.get(row));
  }

  function setLabel(key: ItemKey, label: string, wanted: boolean): void {
    const { labels } = records.get(key);
    if (labels.includes(label) === wanted) return;
    records.update(key.number, {
      labels: wanted ? [...labels, label] : labels.filter((name) => name !== label),
    });
  }

  return {
    describe: inTurn(async () => ({
      id: null,
      name: null,
      mergeMethods: ['merge' as const],
      defaultBranch: await repository.defaultBranch(),
      private: true,
      viewer: VIEWER,
      canPush: true,
    })),

    changes: inTurn(async (cursor) => {
      await repository.locate();
      for (const pull of records.openPulls()) await pulls.refresh(pull);
      const complete = cursor === null || !/^\d+$/.test(cursor);
      const rows = complete
        ? records.select(eq(localItems.state, 'open'))
        : [...records.select(gt(localItems.updatedAt, Number(cursor))), ...records.openPulls()];
      const items = new Map(rows.map((row) => [row.number, toItem(row)]));
      return { items: [...items.values()], complete, cursor: String(records.latest().updatedAt) };
    }),

    item: inTurn((key) => {
      const row = records.find(key);
      return row && fresh(row);
    }),

    comments: inTurn((key) => records.comments(key)),
    reviews: async () => [],
    rules: async () => NO_RULES,
    labels: inTurn(() => [...new Set(records.select().flatMap(({ labels }) => labels))].sort()),
    // No CI runs here. The verify command's result belongs to the run.
    checks: async () => [],
    checkLogs: async (_sha, names) => names.map((name) => ({ name, text: null })),
    canWrite: async (login) => login === VIEWER,
    fetchBranch: inTurn((branch) => pulls.fetchBranch(branch)),
    fetchPull: inTurn((number) => mirror.commit(records.get({ kind: 'pr', number }).headSha!)),
    openedByViewer: inTurn((kind, since) => records.createdSince(kind, since).map(toItem)),

    push: inTurn((branch, sha) => pulls.push(branch, sha)),
    deleteBranch: inTurn((branch, sha) => pulls.deleteBranch(branch, sha)),
    openIssue: inTurn(({ title, body }) => toItem(records.add({ kind: 'issue', title, body }))),
    openPull: inTurn(async (pull) => {
      const row = await pulls.open(pull);
      // It is open now, so a failure to judge it must not read as a failure to open it.
      return fresh(row).catch(() => toItem(row));
    }),
    comment: inTurn((key, body) => records.addComment(key, body)),
    addLabel: inTurn((key, label) => setLabel(key, label, true)),
    removeLabel: inTurn((key, label) => setLabel(key, label, false)),
    close: inTurn((key) => {
      if (records.get(key).state === 'open') records.update(key.number, { state: 'closed' });
    }),
    reopen: inTurn((key) => {
      if (records.get(key).state === 'closed') records.update(key.number, { state: 'open' });
    }),
    updateBranch: inTurn((number, headSha) => pulls.updateBranch(number, headSha)),
    merge: inTurn((number: number, headSha: string, method: MergeMethod = 'merge') => {
      // A merge is known here by the base containing the head, which the other methods would not leave true.
      if (method !== 'merge') throw methodNotAllowed(path, method, ['merge']);
      return pulls.merge(number, headSha);
    }),
  };
}
