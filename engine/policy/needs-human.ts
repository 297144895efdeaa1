import type { Entry, ItemFacts } from './facts.ts';
import { folded } from './work-rules.ts';

export const NEEDS_HUMAN_LABEL = 'needs-human';

export function isNeedsHumanLabel(label: string): boolean {
  return folded(label) === NEEDS_HUMAN_LABEL;
}

/** As with a hold, the mark counts from the click, and its end only once the forge has that. */
export function needsHumanLabels({ labels, outgoing }: Entry): string[] {
  const arriving = outgoing.flatMap(({ write }) => (write.kind === 'add-label' ? [write.label] : []));
  return [...new Set([...labels, ...arriving].filter(isNeedsHumanLabel))];
}

/** A mark on an issue or on Skep's pull request for it counts for both. */
export function markedEntries({ issue, pull }: ItemFacts): Entry[] {
  return [issue, pull]
    .filter((entry) => entry !== null)
    .filter((entry) => needsHumanLabels(entry).length > 0);
}

/** Why Skep does nothing with it unasked. */
export function humanObstacle(facts: ItemFacts): string | null {
  const [marked] = markedEntries(facts);
  if (!marked) return null;
  return `#${marked.number} is marked ${NEEDS_HUMAN_LABEL}${marked.humanNote ? `: ${marked.humanNote}` : '.'}`;
}
