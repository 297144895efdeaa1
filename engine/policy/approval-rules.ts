import picomatch from 'picomatch';
import type { Actor, Write } from '../contract/intents.ts';
import type { ApprovalRule } from '../contract/merge-settings.ts';
import { HOLD_LABEL } from './holds.ts';
import { folded, type WorkRules } from './work-rules.ts';

/** As in a .gitignore, a pattern with no slash matches at any depth, and a folder matches all that it holds. */
export function matchesAny(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, '');
    const rooted = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
    return [rooted, `${rooted}/**`];
  });
  return picomatch(patterns, { dot: true, nocase: true });
}

/** `paths` is null where they are not known, and then no rule is passed over for its own. */
export function needsYes(
  { approvals }: Pick<WorkRules, 'approvals'>,
  asked: { action: ApprovalRule['action']; role: string | null; paths: string[] | null },
): boolean {
  return approvals.some(
    ({ action, roles, paths }) =>
      action === asked.action &&
      (!roles?.length || roles.some((role) => folded(role) === folded(asked.role ?? ''))) &&
      (!paths?.length || asked.paths === null || asked.paths.some(matchesAny(paths))),
  );
}

/** A merge is not here: it gets its yes before it becomes a write. */
const ACTIONS: Partial<Record<Write['kind'], ApprovalRule['action']>> = {
  push: 'push',
  comment: 'comment',
  'open-issue': 'issue',
  'add-label': 'label',
  'remove-label': 'label',
};

export function actionOf({ kind }: Write): ApprovalRule['action'] | undefined {
  return ACTIONS[kind];
}

/** The level's hold and the stage labels only show where things stand, and would be wrong if they came late. */
function isBookkeeping(write: Write, actor: Actor): boolean {
  return (
    actor === 'skep' &&
    'label' in write &&
    (folded(write.label) === HOLD_LABEL || write.label.startsWith('skep/'))
  );
}

export function ruleNames(
  approvals: ApprovalRule[],
  { write, actor }: { write: Write; actor: Actor },
  role: string | null,
): boolean {
  const action = actionOf(write);
  if (!action || isBookkeeping(write, actor)) return false;
  return needsYes({ approvals }, { action, role, paths: (write.kind === 'push' && write.paths) || null });
}
