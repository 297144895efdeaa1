import { CircleDot, GitMerge, MessageSquare, Tag, Upload } from '@lucide/vue';
import type { ApprovalRow } from '#contract/approvals.ts';
import type { Look } from '../../../ui/command.ts';

export const APPROVAL_LOOKS: Record<ApprovalRow['action'], Look> = {
  merge: { label: 'Merge', icon: GitMerge, tone: 'neutral' },
  push: { label: 'Push', icon: Upload, tone: 'neutral' },
  comment: { label: 'Comment', icon: MessageSquare, tone: 'neutral' },
  issue: { label: 'Issue', icon: CircleDot, tone: 'neutral' },
  label: { label: 'Label', icon: Tag, tone: 'neutral' },
};

export function headline({ what, title, text }: ApprovalRow): string {
  const own = title ?? text?.slice(0, 200).split('\n')[0];
  return own ? `${what}: ${own}` : what;
}
