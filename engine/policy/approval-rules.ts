import picomatch from 'picomatch';
import type { ApprovalRule } from '../contract/merge-settings.ts';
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

export function needsYes(
  { approvals }: WorkRules,
  asked: { action: ApprovalRule['action']; role: string | null; paths: string[] },
): boolean {
  return approvals.some(
    ({ action, roles, paths }) =>
      action === asked.action &&
      (!roles?.length || roles.some((role) => folded(role) === folded(asked.role ?? ''))) &&
      (!paths?.length || asked.paths.some(matchesAny(paths))),
  );
}
