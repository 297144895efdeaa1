import type { Destination } from '../contract/destination.ts';
import type { InboxKind } from '../contract/inbox-kinds.ts';
import type { Standing } from '../contract/items.ts';
import type { RunWait } from '../contract/runs.ts';
import { STAGES, type Stage } from '../contract/stages.ts';
import type { ItemFacts } from './facts.ts';

/** Something that waits for the owner, as the Inbox keeps it. */
export interface Need {
  id: string;
  kind: InboxKind;
  /** The owner is told again only when this changes. */
  cause: string;
  title: string;
  why: string;
  destination: Destination;
  repoId?: number | null;
  itemId?: number;
  runId?: string | null;
  unblocks?: number;
  /** What an agent is told if the owner presses Fix. */
  task?: string | null;
}

const KIND_OF_STAGE: Partial<Record<Stage, InboxKind>> = {
  triage: 'triage',
  ready: 'merge',
  unread: 'merge',
  sentinel: 'merge',
  'in-review': 'merge',
};
const SHOWN_FOR = { approval: 'diff', answer: 'chat', terminal: 'terminal' } as const;

export function itemEntryId(itemId: number): string {
  return `item:${itemId}`;
}

export function waitOfRun(run: string, waitsFor: RunWait): Pick<Need, 'kind' | 'destination'> {
  return {
    kind: waitsFor === 'approval' ? 'approval' : 'question',
    destination: { run, show: SHOWN_FOR[waitsFor] },
  };
}

/** The entry of an item whose move is the owner's. */
export function itemNeed(facts: ItemFacts, { stage, lead, why, pull, run }: Standing): Need {
  const { id, ref } = facts.item;
  const itsRun = [facts.run, ...facts.reviews.map((review) => review.run)].find((one) => one?.id === run);
  const isAboutRun = stage === 'needs-you' || stage === 'failed';
  const news = stage === 'ready' ? 'Ready to merge' : STAGES[stage].label;
  return {
    id: itemEntryId(id),
    itemId: id,
    runId: run,
    kind: lead === 'approve' ? 'approval' : (KIND_OF_STAGE[stage] ?? 'stuck'),
    // Elsewhere the reason is reworded as checks and reviews come in, which is no news.
    cause: [stage, pull?.headSha, isAboutRun ? why : null].join(' '),
    title: `${news}: ${isAboutRun ? ref : (pull?.ref ?? ref)}`,
    why,
    destination: { item: pull?.ref ?? ref, show: pull ? 'diff' : 'text' },
    ...(stage === 'failed' && run && { destination: { run, show: 'chat' } }),
    ...(stage === 'needs-you' && itsRun?.waitsFor && waitOfRun(itsRun.id, itsRun.waitsFor)),
  };
}
