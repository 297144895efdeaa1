import { ForgeError, type ForgeItem } from '../forge.ts';
import { encodePath, type GitHubClient } from './client.ts';
import { digestOf, type Cursor } from './cursor.ts';
import { toPullItems } from './items.ts';
import * as reply from './replies.ts';

/** Each ask costs a point, and GitHub sometimes never works out whether a pull request can merge. */
const MAX_ASKS = 10;

export interface PullChanges {
  items: ForgeItem[];
  open: Cursor['openPulls'];
  vanished: number[];
  settled: boolean;
}

/** The pull requests that differ from `known`, and those named in `alsoRead` that are not open. */
export async function readPullChanges(
  client: GitHubClient,
  {
    home,
    known,
    alsoRead,
    all,
  }: { home: reply.Repository; known: Cursor['openPulls']; alsoRead: number[]; all: boolean },
): Promise<PullChanges> {
  const { rows, settled } = await client.walk('~/pulls?state=open&sort=created&direction=asc', reply.pulls);
  const listed = new Set(rows.map(({ number }) => number));
  const vanished: number[] = [];
  for (const number of new Set([...Object.keys(known).map(Number), ...alsoRead])) {
    if (listed.has(number)) continue;
    const row = await client.find(`~/pulls/${number}`, reply.pull);
    if (row) rows.push(row);
    else vanished.push(number);
  }

  // A move of the base changes whether a pull request can merge, and leaves its row alone.
  const tips = new Map<string, string | undefined>();
  const open: Cursor['openPulls'] = {};
  const due: reply.Pull[] = [];
  for (const row of rows) {
    if (row.state !== 'open') {
      due.push(row);
      continue;
    }
    const base = row.base.ref;
    if (!tips.has(base))
      tips.set(base, (await client.find(`~/branches/${encodePath(base)}`, reply.branch))?.commit.sha);
    const digest = digestOf([row, tips.get(base)]);
    const before = known[row.number];
    const same = before?.digest === digest;
    open[row.number] = { digest, asks: same ? Math.max(0, before.asks - 1) : MAX_ASKS };
    if (all || !same || before.asks > 0) due.push(row);
  }

  const items = await toPullItems(client, due, home).catch((error: unknown) => {
    // GraphQL fails and runs out by itself. The rows are still news, and their merge state is asked for again.
    if (!(error instanceof ForgeError) || error.code !== 'unavailable') throw error;
    return due.map((row) => reply.fromPull(row, home));
  });
  for (const { number, pull } of items) {
    const state = open[number];
    // Leaving the queue unmerged may change nothing else.
    if (state && pull!.queued) state.asks = MAX_ASKS;
    else if (state && pull!.mergeable !== null) state.asks = 0;
  }
  return { items, open, vanished, settled };
}
