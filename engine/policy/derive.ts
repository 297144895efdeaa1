import type { ItemActionId, Standing } from '../contract/items.ts';
import type { Action } from '../contract/shared.ts';
import type { Band, Pile, Todo } from '../contract/stages.ts';
import { reserved } from './decide/rails.ts';
import { decisionActions } from './decisions.ts';
import { reservationAbout } from './eligibility.ts';
import type { ItemFacts } from './facts.ts';
import { priorityOf } from './lanes.ts';
import { isLive, isReworking, trustObstacle, workObstacle } from './obstacles.ts';
import type { Placement } from './place-by-run.ts';
import { place } from './placement.ts';
import { pullActions } from './pull-actions.ts';
import { runActions } from './run-actions.ts';

export interface Derived {
  standing: Standing;
  /** False for a closed item, for Skep's pull request, which is on its issue's row, and for an issue that is on the row of a person's. */
  hasRow: boolean;
  /** When the result changes even if no fact does. */
  expiresAt: number | null;
  /** The role that may take it unasked now. Lower priorities go first. */
  lane: string | null;
  priority: number;
  todo: Todo | null;
}

const PILE_OF_BAND: Record<Band, Pile | null> = {
  actionable: 'actionable',
  'in-progress': 'actionable',
  'needs-you': 'blocked',
  waiting: 'blocked',
  held: 'held',
  outside: 'outside',
  done: null,
};

type ItemAction = Action<ItemActionId>;

function bandOf({ item }: ItemFacts, { stage, mover, outside }: Placement): Band {
  if (item.state !== 'open') return 'done';
  if (stage === 'held' || stage === 'actionable') return stage;
  if (mover === 'owner') return 'needs-you';
  if (outside) return 'outside';
  return mover === 'other' ? 'waiting' : 'in-progress';
}

function actionsOfRun(facts: ItemFacts): ItemAction[] {
  if (!facts.run) return [];
  const obstacle = isReworking(facts) && facts.pull ? null : workObstacle(facts);
  return runActions(facts.run).flatMap(({ id, label }) =>
    id === 'discard' ? [] : [{ id, label, disabled: id === 'retry' ? obstacle : null }],
  );
}

function queueActions({ item, work }: ItemFacts): ItemAction[] {
  if (work.lanes.length === 0) return [];
  return [
    item.pinned
      ? { id: 'unpin', label: 'Unpin', disabled: null }
      : { id: 'pin', label: 'Do this next', disabled: null },
    ...(item.keptBack ? [{ id: 'let-take' as const, label: 'Let Skep take it', disabled: null }] : []),
  ];
}

function workActions(facts: ItemFacts): ItemAction[] {
  const claimed = facts.run && isLive(facts.run.state) ? 'A run already has it.' : null;
  const obstacle = claimed ?? workObstacle(facts);
  const reservation = reservationAbout(facts);
  return [
    ...(trustObstacle(facts.item) ? [{ id: 'accept' as const, label: 'Accept', disabled: null }] : []),
    { id: 'fix', label: 'Fix', disabled: obstacle ?? reservation },
    ...(reservation && !obstacle ? [{ id: 'fix-anyway' as const, label: 'Fix anyway', disabled: null }] : []),
    ...(claimed ? [] : queueActions(facts)),
    ...actionsOfRun(facts),
  ];
}

function delegation(facts: ItemFacts, placement: Placement): ItemAction[] {
  if (placement.mover !== 'owner') return [];
  return [{ id: 'decide', label: 'Let Skep decide', disabled: reserved(facts, placement)?.why ?? null }];
}

function actionsOf(facts: ItemFacts, placement: Placement): ItemAction[] {
  const { item, pull } = facts;
  if (item.state !== 'open') return actionsOfRun(facts).filter(({ id }) => id === 'stop');
  return [
    ...(pull ? pullActions(facts, pull, placement) : workActions(facts)),
    ...(pull && isReworking(facts) ? actionsOfRun(facts) : []),
    ...(placement.run ? actionsOfRun({ ...facts, run: placement.run }) : []),
    ...delegation(facts, placement),
    ...decisionActions(facts),
  ];
}

/** The one derivation: every count, row and notification reads its result. */
export function derive(facts: ItemFacts, now: number): Derived {
  const { item, issue, pull, run } = facts;
  const placement = place(facts, now);
  const actions = actionsOf(facts, placement);
  const band = bandOf(facts, placement);
  const lead = actions.find(({ id, disabled }) => id === placement.lead && disabled === null);
  return {
    standing: {
      stage: placement.stage,
      band,
      pile: placement.outside ? 'outside' : PILE_OF_BAND[band],
      outside: placement.outside ?? null,
      mover: placement.mover,
      why: placement.why,
      lead: lead?.id ?? null,
      actions,
      run: (placement.run ?? run)?.id ?? null,
      pull: pull?.pull
        ? { ref: pull.ref, number: pull.number, headSha: pull.pull.headSha, baseRef: pull.pull.baseRef }
        : null,
    },
    hasRow:
      item.state === 'open' &&
      !(item.kind === 'pr' && issue?.state === 'open' && !facts.hasNewerPull) &&
      // Or a stranger could take issues off the list by naming them.
      !(placement.stage === 'covered' && facts.rivals.some(({ trusted }) => trusted)),
    expiresAt: placement.expiresAt ?? null,
    lane: placement.lane ?? null,
    todo: item.kind === 'pr' ? (placement.todo ?? null) : null,
    priority: placement.lane ? priorityOf(item) : 0,
  };
}
