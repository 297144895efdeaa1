import type { Write } from '../contract/intents.ts';
import type { ItemKind } from '../contract/items.ts';
import { ForgeError, type ItemKey } from '../forge/forge.ts';
import { tryMerge } from '../git/merge.ts';
import { findBase } from '../ledger/heads.ts';
import { noteLanding } from '../ledger/landings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { noncesIn, withNonce } from '../ledger/nonce.ts';
import { readBase } from '../remotes/read-base.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Intent } from '../store/tables/intents.ts';

export interface Job {
  ledger: Ledger;
  intent: Intent;
  remote: Remote;
  /** The item written to; every kind of write that uses it has one. */
  item: ItemKey & { id: number };
  /** The issue behind the item, or the item itself if it is one. */
  issue: ItemKey | null;
}

/** What a write changed, to be read back. */
export type Touched = ItemKey | null;

interface Performer<Kind extends Write> {
  /** Refreshes the facts that the gate is about to judge by. */
  prepare?(job: Job, write: Kind): Promise<unknown>;
  /** Looks for the write after a lost reply; undefined if it is not there. Left out where repeating is harmless. */
  find?(job: Job, write: Kind): Promise<Touched | undefined>;
  send(job: Job, write: Kind): Promise<Touched>;
}

/** The forge's clock is not ours. */
const CLOCK_SLACK_MS = 24 * 60 * 60_000;

async function findOpened({ intent, remote }: Job, kind: ItemKind): Promise<Touched | undefined> {
  const opened = await remote.forge.openedByViewer(kind, intent.createdAt - CLOCK_SLACK_MS);
  return opened.find(({ body }) => noncesIn(body).includes(intent.nonce));
}

async function refreshIssue({ remote, issue }: Job): Promise<void> {
  if (issue) await Promise.all([remote.sync(), remote.refresh(issue)]);
}

/** A forge takes a while to notice that the base has moved, and meanwhile lets an admin merge. Git knows at once. */
async function refuseIfBehind({ ledger, remote, item }: Job, headSha: string, base: string): Promise<void> {
  if (!ledger.facts.factsOf(item.id).item.rules?.strict || (await remote.forge.rules(base)).mergeQueue)
    return;
  if (await remote.mirror.isAncestor(findBase(ledger, remote.repoId, base)!.sha, headSha)) return;
  throw new ForgeError('rejected', `It must be brought up to date with ${base} first.`);
}

/** Null where it cannot be worked out here, which the forge may still manage. */
async function treeAfter({ ledger, remote }: Job, headSha: string, base: string): Promise<string | null> {
  return tryMerge(remote.mirror, findBase(ledger, remote.repoId, base)!.sha, headSha).then(
    ({ tree }) => tree,
    () => null,
  );
}

const PERFORMERS: { [Kind in Write['kind']]: Performer<Extract<Write, { kind: Kind }>> } = {
  push: {
    prepare: refreshIssue,
    send: ({ remote }, { branch, sha }) => remote.forge.push(branch, sha).then(() => null),
  },
  'open-pull': {
    prepare: refreshIssue,
    find: (job) => findOpened(job, 'pr'),
    send: ({ remote, intent }, { title, body, head, base }) =>
      remote.forge.openPull({ title, head, base, body: withNonce(body, intent.nonce) }),
  },
  'open-issue': {
    find: (job) => findOpened(job, 'issue'),
    send: ({ remote, intent }, { title, body }) =>
      remote.forge.openIssue({ title, body: withNonce(body, intent.nonce) }),
  },
  comment: {
    async find({ remote, intent, item }) {
      const [{ viewer }, comments] = await Promise.all([remote.describe(), remote.forge.comments(item)]);
      const posted = comments.some(
        ({ author, body }) => author === viewer && noncesIn(body).includes(intent.nonce),
      );
      return posted ? item : undefined;
    },
    send: ({ remote, intent, item }, { body }) =>
      remote.forge.comment(item, withNonce(body, intent.nonce)).then(() => item),
  },
  'add-label': { send: ({ remote, item }, { label }) => remote.forge.addLabel(item, label).then(() => item) },
  'remove-label': {
    send: ({ remote, item }, { label }) => remote.forge.removeLabel(item, label).then(() => item),
  },
  close: { send: ({ remote, item }, how) => remote.forge.close(item, how).then(() => item) },
  reopen: { send: ({ remote, item }) => remote.forge.reopen(item).then(() => item) },
  merge: {
    async prepare({ ledger, remote, item, issue }, { baseRef }) {
      await Promise.all([
        remote.refresh(item),
        issue && remote.refresh(issue),
        readBase(ledger, remote, baseRef),
      ]);
    },
    async find({ remote, item }) {
      const now = await remote.forge.item(item);
      return now?.state === 'merged' || now?.pull?.queued ? item : undefined;
    },
    async send(job, { headSha, baseRef, method }) {
      await refuseIfBehind(job, headSha, baseRef);
      const tree = await treeAfter(job, headSha, baseRef);
      job.ledger.store.write(() => noteLanding(job.ledger, job.intent, tree));
      await job.remote.forge.merge(job.item.number, headSha, method);
      return job.item;
    },
  },
  'update-branch': {
    prepare: ({ remote, item }) => remote.refresh(item),
    async find({ remote, item }, { headSha }) {
      return (await remote.forge.item(item))?.pull?.headSha === headSha ? undefined : item;
    },
    send: ({ remote, item }, { headSha }) => remote.forge.updateBranch(item.number, headSha).then(() => item),
  },
  'approve-workflows': {
    prepare: ({ remote, item }) => remote.refresh(item),
    async send({ remote, item }, { headSha }) {
      await remote.forge.approveWorkflows?.(headSha);
      return item;
    },
  },
  'delete-branch': {
    send: ({ remote }, { branch, sha }) => remote.forge.deleteBranch(branch, sha).then(() => null),
  },
};

export function performerOf(write: Write): Performer<Write> {
  return PERFORMERS[write.kind];
}
