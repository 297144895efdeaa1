import { CircleCheck, CircleX, MessageSquareWarning, UserRound } from '@lucide/vue';
import type { AgentReview } from '#contract/review.ts';
import type { Verdict } from '#contract/tools.ts';
import type { Look } from '../../ui/command.ts';
import { RUN_LOOKS } from '../looks.ts';

const VERDICT_LOOKS: Record<Verdict, Look> = {
  approve: { label: 'Approves', icon: CircleCheck, tone: 'good' },
  changes: { label: 'Asks for changes', icon: MessageSquareWarning, tone: 'bad' },
  human: { label: 'Leaves it to you', icon: UserRound, tone: 'neutral' },
  reject: { label: 'Advises closing', icon: CircleX, tone: 'bad' },
};

export function reviewLook({ verdict, state }: AgentReview): Look {
  if (verdict) return VERDICT_LOOKS[verdict];
  return state === 'done' ? { ...RUN_LOOKS.stopped, label: 'No verdict' } : RUN_LOOKS[state];
}

export function reviewerName({ perspective, backend, model }: AgentReview): string {
  return [perspective !== 'whole' && perspective, backend, model].filter(Boolean).join(' · ');
}
