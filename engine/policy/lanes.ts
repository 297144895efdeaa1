import { FALLBACK_ROLE, roleData } from '../contract/levels.ts';
import type { Role } from '../contract/settings.ts';
import type { Entry, ItemFacts } from './facts.ts';

/** An issue that fails this often is parked. */
export const MOST_FAILURES = 3;
/** After the first failure, and the second. */
const RETRY_AFTER_MS = [15_000, 60_000];

const PRIORITIES = [
  /^(p0|critical|urgent|blocker)$/,
  /^(p1|high|important)$/,
  /^(p2|medium|normal)$/,
  /^(p3|low)$/,
  /^(p4|minor|trivial)$/,
];
const USUAL_PRIORITY = 2;
export const PINNED = -1;

function wordsOf(text: string): string[] {
  return text.toLowerCase().split(/[^\p{L}\p{N}]+/u);
}

/** A label is a person's judgement, so it outranks a word that happens to be in the title. */
export function laneOf({ labels, title }: Pick<Entry, 'labels' | 'title'>, lanes: Role[]): Role | null {
  if (lanes.length === 0) return null;
  const claiming = (words: string[]): Role | undefined =>
    lanes.find((role) => roleData(role)?.lane?.some((word) => words.includes(word)));
  return (
    claiming(labels.flatMap(wordsOf)) ??
    claiming(wordsOf(title)) ??
    (lanes.includes(FALLBACK_ROLE) ? FALLBACK_ROLE : null)
  );
}

/** The first word of a label that is about priority, or else all of it, so that `low-hanging-fruit` states none. */
function priorityWord(label: string): string {
  const words = wordsOf(label).filter(Boolean);
  const rest = words.filter((word) => word !== 'priority' && word !== 'prio');
  return rest.length < words.length || /^p\d$/.test(rest[0] ?? '') ? (rest[0] ?? '') : rest.join(' ');
}

/** Lower goes first. Labels such as `P1`, `priority/high` and `priority: low` all count. */
export function priorityOf({ labels, pinned }: Pick<Entry, 'labels' | 'pinned'>): number {
  if (pinned) return PINNED;
  const names = labels.map(priorityWord);
  const stated = PRIORITIES.findIndex((pattern) => names.some((name) => pattern.test(name)));
  return stated < 0 ? USUAL_PRIORITY : stated;
}

/** The owner has un-parked the issue since its last run failed. */
export function isForgiven({ run, failures }: Pick<ItemFacts, 'run' | 'failures'>): boolean {
  return run?.state === 'failed' && failures === 0;
}

/** The role that may take an actionable issue unasked, and from when. */
export function unaskedTake({ item, run, failures, work }: ItemFacts): { role: Role; from: number } | null {
  const role = laneOf(item, work.lanes);
  if (!role || item.keptBack) return null;
  if (!run || isForgiven({ run, failures })) return { role, from: 0 };
  // What the owner stopped, or turned down by closing its pull request, is not done again behind their back.
  if (run.final || (run.state === 'done' && !run.leftRest) || failures >= MOST_FAILURES) return null;
  if (run.state === 'failed' && run.authority === 'owner') return null;
  return { role, from: (run.endedAt ?? 0) + RETRY_AFTER_MS[Math.max(failures - 1, 0)]! };
}
