import { and, eq, isNull, ne } from 'drizzle-orm';
import type { NoticeKind } from '../contract/notice-settings.ts';
import { itemRef } from '../contract/references.ts';
import { LOCAL_FORGE } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { items } from '../store/tables/items.ts';
import { repos } from '../store/tables/repos.ts';
import type { Happening } from './untold.ts';
import { summarise } from './wording.ts';

/** An item that anyone can already read on its forge. */
export interface PublicItem {
  ref: string;
  title: string;
  url: string | null;
}

/** All that leaves the computer, and the body of a webhook's request. */
export interface PushMessage {
  title: string;
  message: string;
  events: { kind: NoticeKind; item: PublicItem | null }[];
}

const MOST_EVENTS = 50;
/** This stays below the 4,096 bytes at which ntfy makes a message an attachment. */
const LONGEST_TITLE = 150;

const HEADLINES: Record<NoticeKind, string> = {
  login: 'A sign-in is needed',
  budget: 'A budget is low or spent',
  incident: 'Something is broken',
  question: 'An agent has a question',
  approval: 'Something waits for your yes',
  merge: 'A pull request waits for you',
  stuck: 'Work is stuck',
  triage: 'Something waits for triage',
  merged: 'A pull request merged',
  opened: 'An issue or pull request opened',
  finished: 'A run finished',
};

/** A repository is private until its forge says otherwise, and again whenever it cannot be read. */
function publicItem({ db }: Ledger, itemId: number | null): PublicItem | null {
  if (itemId === null) return null;
  const isPublic = and(eq(repos.private, false), ne(repos.forge, LOCAL_FORGE), isNull(repos.problem));
  const found = db
    .select({ repo: repos.name, number: items.number, title: items.title, url: items.url })
    .from(items)
    .innerJoin(repos, and(eq(repos.id, items.repoId), isPublic))
    .where(eq(items.id, itemId))
    .get();
  if (!found) return null;
  const title = [...found.title].slice(0, LONGEST_TITLE).join('');
  return { ref: itemRef(found.repo, found.number), title, url: found.url };
}

/**
 * Built from fixed words and public items alone. An entry's own words stay behind even in a public repository,
 * since they may quote an agent, a task or another repository.
 */
export function composePush(
  ledger: Ledger,
  happenings: Pick<Happening, 'kind' | 'isEntry' | 'itemId'>[],
  isAfterQuiet: boolean,
): PushMessage {
  const all = happenings.map(({ kind, isEntry, itemId }, index) => {
    const item = index < MOST_EVENTS ? publicItem(ledger, itemId) : null;
    return { kind, item, isEntry, line: item ? `${HEADLINES[kind]}: ${item.ref}` : HEADLINES[kind] };
  });
  const events = all.slice(0, MOST_EVENTS).map(({ kind, item }) => ({ kind, item }));
  const { line, item } = all[0]!;
  if (all.length === 1) return { title: line, message: item?.title ?? 'Open Skep to see it.', events };
  const { title, body } = summarise(all, isAfterQuiet);
  return { title, message: body, events };
}
