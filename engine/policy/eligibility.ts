import type { OutsideReason } from '../contract/stages.ts';
import type { ItemFacts } from './facts.ts';
import { coverOf, workObstacle } from './obstacles.ts';
import { folded, labelAmong } from './work-rules.ts';

// Reasons for which Skep leaves an issue alone, and which the owner can overrule with "Fix anyway".

export interface Exclusion {
  reason: OutsideReason;
  why: string;
}

export interface Wait {
  stage: 'blocked' | 'assigned' | 'epic';
  why: string;
}

const DECLINED_LABELS = ['wontfix', "won't fix", 'wont-fix', 'invalid', 'duplicate', 'declined'];
const NAMES_SHOWN = 3;

/** Unlike the filters, it gives way to a plain Fix. */
export const DECLINED: Exclusion = {
  reason: 'declined',
  why: 'You declined it, so it starts only if you press Fix.',
};

function listed(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, NAMES_SHOWN), ...more]);
}

/** Why the filters keep an item off Skep's list. */
export function exclusionOf({ item, work }: ItemFacts): Exclusion | null {
  const declined = labelAmong(item.labels, DECLINED_LABELS);
  if (declined) return { reason: 'declined', why: `Declined, by the label "${declined}".` };
  const exempt = labelAmong(item.labels, work.exemptLabels);
  if (exempt) return { reason: 'exempt', why: `Left alone, because of the label "${exempt}".` };
  if (item.kind === 'pr') return null;
  if (item.authorKind === 'bot' && /dependency dashboard/i.test(item.title)) {
    return { reason: 'dashboard', why: "It is a bot's dependency dashboard." };
  }
  if (work.requiredLabels.length === 0 || labelAmong(item.labels, work.requiredLabels)) return null;
  const wanted = work.requiredLabels.map((label) => `"${label}"`);
  return {
    reason: 'unlabelled',
    why: `It needs ${wanted.length > 1 ? 'one of the labels' : 'the label'} ${listed(wanted)}.`,
  };
}

export function waitOf({ item, blockers, cycle, children }: ItemFacts): Wait | null {
  if (cycle)
    return { stage: 'blocked', why: `These depend on each other, so none can start: ${cycle.join(' → ')}.` };
  if (blockers.length > 0) {
    const unknown = blockers.find((blocker) => blocker.unknown);
    const unseen = unknown ? ` Skep cannot see whether ${unknown.name} is closed.` : '';
    return { stage: 'blocked', why: `Waits for ${listed(blockers.map(({ name }) => name))}.${unseen}` };
  }
  const label = labelAmong(item.labels, ['blocked']);
  if (label) return { stage: 'blocked', why: `Waits, because of the label "${label}".` };
  if (children.total > 0) {
    return {
      stage: 'epic',
      why: `An epic, with ${children.total - children.open} of ${children.total} done.`,
    };
  }
  return item.assignees.length > 0
    ? { stage: 'assigned', why: `Assigned to ${listed(item.assignees)}.` }
    : null;
}

/** What a plain Fix does not overrule. An issue that is assigned only to the owner is theirs to hand over. */
export function reservationAbout(facts: ItemFacts): string | null {
  const wait = waitOf(facts);
  const ownersOwn =
    wait?.stage === 'assigned' &&
    facts.item.assignees.every((login) => folded(login) === folded(facts.viewer ?? ''));
  return coverOf(facts.rivals) ?? exclusionOf(facts)?.why ?? (ownersOwn ? null : (wait?.why ?? null));
}

export function startObstacle(facts: ItemFacts, anyway: boolean): string | null {
  return workObstacle(facts) ?? (anyway ? null : reservationAbout(facts));
}
