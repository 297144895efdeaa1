import type { Standing } from '../contract/items.ts';
import { PHASES, phaseOf, type Stage } from '../contract/stages.ts';
import type { Asked, Hold } from '../contract/trail.ts';
import type { ItemFacts } from './facts.ts';
import { heldEntries, holdLabels } from './holds.ts';

/** What an item's facts cannot tell by themselves, because it depends on where the item has been. */
export interface Trail {
  /** The stage that it fell from, until it is as far again. */
  setBackFrom: Stage | null;
  hold: Hold | null;
  asked: Asked | null;
}

type Before = Trail & Pick<Standing, 'stage' | 'band'>;

/** A pull request that is only being checked again, or is put on hold, has not fallen. */
const FALLS: Stage[] = ['queued', 'working', 'checks-failed', 'conflict', 'in-review', 'sentinel'];

function setBackOf(before: Before | undefined, { stage, pull, band }: Standing): Stage | null {
  if (!before || !pull || band === 'done') return null;
  const isBehind = (other: Stage): boolean => phaseOf(stage) < phaseOf(other);
  if (before.setBackFrom) return isBehind(before.setBackFrom) ? before.setBackFrom : null;
  const wasOpenForReview = before.band !== 'done' && phaseOf(before.stage) >= PHASES.indexOf('CI / Review');
  return wasOpenForReview && FALLS.includes(stage) && isBehind(before.stage) ? before.stage : null;
}

function holdOf(before: Hold | null, facts: ItemFacts, now: number): Hold | null {
  const [entry] = heldEntries(facts);
  if (!entry)
    return facts.pull?.levelHold ? { by: 'level', at: before?.by === 'level' ? before.at : now } : null;
  if (before && before.by !== 'level') return before;
  // A hold counts from the click, so one that came through Skep is still in the outbox when it is first seen.
  const labels = holdLabels(entry, facts.work);
  const sent = entry.outgoing.find(({ write }) => write.kind === 'add-label' && labels.includes(write.label));
  return sent ? { by: sent.actor, at: now } : { by: 'forge', at: Math.min(entry.updatedAt, now) };
}

/** An item that comes back with the same words about the same commit has been asking all along. */
function askedOf(before: Before | undefined, standing: Standing, now: number): Asked | null {
  const { band, stage, why, pull } = standing;
  const earlier = before?.asked ?? null;
  if (band !== 'needs-you') return band === 'held' || band === 'done' ? null : earlier;
  const matter = [stage, pull?.headSha, why].join(' ');
  const hasStayed = before?.band === band && before.stage === stage;
  return { matter, at: earlier && (hasStayed || earlier.matter === matter) ? earlier.at : now };
}

export function trailOf(
  before: Before | undefined,
  facts: ItemFacts,
  standing: Standing,
  now: number,
): Trail {
  return {
    setBackFrom: setBackOf(before, standing),
    hold: holdOf(before?.hold ?? null, facts, now),
    asked: askedOf(before, standing, now),
  };
}
