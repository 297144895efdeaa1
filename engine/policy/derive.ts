import type { ItemActionId, Standing } from '../contract/items.ts';
import type { Action } from '../contract/shared.ts';
import type { Band } from '../contract/stages.ts';
import type { ItemFacts } from './facts.ts';
import { heldEntries } from './holds.ts';
import { isClosing, isLive, isReworking, mergeObstacle, trustObstacle, workObstacle } from './obstacles.ts';
import { place, type Placement } from './placement.ts';
import { runActions } from './run-actions.ts';

export interface Derived {
  standing: Standing;
  /** False for a closed item, and for a pull request that is shown on its issue's row. */
  hasRow: boolean;
  /** When the result changes even if no fact does. */
  expiresAt: number | null;
}

type ItemAction = Action<ItemActionId>;

function bandOf({ item }: ItemFacts, { stage, mover }: Placement): Band {
  if (item.state !== 'open') return 'done';
  if (stage === 'held' || stage === 'actionable') return stage;
  if (mover === 'owner') return 'needs-you';
  return mover === 'other' ? 'waiting' : 'in-progress';
}

function actionsOfRun(facts: ItemFacts): ItemAction[] {
  if (!facts.run) return [];
  const obstacle = isReworking(facts) && facts.pull ? null : workObstacle(facts);
  return runActions(facts.run).flatMap(({ id, label }) =>
    id === 'discard' ? [] : [{ id, label, disabled: id === 'retry' ? obstacle : null }],
  );
}

function workActions(facts: ItemFacts): ItemAction[] {
  const claimed = facts.run && isLive(facts.run.state) ? 'A run already has it.' : null;
  return [
    ...(trustObstacle(facts.item) ? [{ id: 'accept' as const, label: 'Accept', disabled: null }] : []),
    { id: 'fix', label: 'Fix', disabled: claimed ?? workObstacle(facts) },
    ...actionsOfRun(facts),
  ];
}

function pullActions(facts: ItemFacts, { stage, why }: Placement): ItemAction[] {
  const busy = stage === 'merging' || stage === 'conflict' ? why : null;
  return [
    { id: 'merge', label: 'Merge', disabled: mergeObstacle(facts) ?? busy },
    { id: 'diff', label: 'See changes', disabled: null },
    ...(isReworking(facts) ? actionsOfRun(facts) : []),
  ];
}

function actionsOf(facts: ItemFacts, placement: Placement): ItemAction[] {
  const { item, pull } = facts;
  if (item.state !== 'open') return actionsOfRun(facts).filter(({ id }) => id === 'stop');
  return [
    ...(pull ? pullActions(facts, placement) : workActions(facts)),
    heldEntries(facts).length > 0
      ? { id: 'release', label: 'Release hold', disabled: null }
      : { id: 'hold', label: 'Hold', disabled: null },
    {
      id: 'close',
      label: pull ? 'Close pull request' : 'Close issue',
      disabled: isClosing(pull ?? item) ? 'It is being closed.' : null,
    },
  ];
}

/** The one derivation: every count, row and notification reads its result. */
export function derive(facts: ItemFacts, now: number): Derived {
  const { item, issue, pull, run } = facts;
  const placement = place(facts, now);
  const actions = actionsOf(facts, placement);
  const lead = actions.find(({ id, disabled }) => id === placement.lead && disabled === null);
  return {
    standing: {
      stage: placement.stage,
      band: bandOf(facts, placement),
      mover: placement.mover,
      why: placement.why,
      lead: lead?.id ?? null,
      actions,
      run: run?.id ?? null,
      pull: pull?.pull
        ? { ref: pull.ref, number: pull.number, headSha: pull.pull.headSha, baseRef: pull.pull.baseRef }
        : null,
    },
    hasRow: item.state === 'open' && !(item.kind === 'pr' && issue?.state === 'open'),
    expiresAt: placement.expiresAt ?? null,
  };
}
