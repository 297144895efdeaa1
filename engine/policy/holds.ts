import type { Actor, Write } from '../contract/intents.ts';
import type { Entry, ItemFacts } from './facts.ts';
import { folded, type WorkRules } from './work-rules.ts';

export const HOLD_LABEL = 'hold';

/** Whole labels in any case, so that `threshold` is no hold. */
export function isHoldLabel(label: string): boolean {
  return /^(hold|on[- ]hold|hold\/.*|do[- ]not[- ]merge.*)$/i.test(label.trim());
}

export function isLevelsHold({ write, actor }: { write: Write; actor: Actor }): boolean {
  return actor === 'skep' && write.kind === 'add-label' && write.label === HOLD_LABEL;
}

/** A hold counts from the click, but a release only once the forge has it. The level's hold only keeps others from merging. */
export function holdLabels(entry: Entry, work: WorkRules): string[] {
  const arriving = entry.outgoing.flatMap(({ write }) => (write.kind === 'add-label' ? [write.label] : []));
  return [
    ...new Set(
      [...entry.labels, ...arriving]
        .filter((label) => !(entry.levelHold && label.toLowerCase() === HOLD_LABEL))
        .filter((label) => isHoldLabel(label) || work.holdLabels.includes(folded(label))),
    ),
  ];
}

/** A hold on an issue or on Skep's pull request for it holds both. */
export function heldEntries({ issue, pull, work }: ItemFacts): Entry[] {
  return [issue, pull]
    .filter((entry) => entry !== null)
    .filter((entry) => holdLabels(entry, work).length > 0);
}
