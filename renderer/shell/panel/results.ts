import { CircleCheck, CircleMinus, CircleX, Clock } from '@lucide/vue';
import type { ForgeCheck } from '#contract/items.ts';
import type { Look } from '../../ui/command.ts';

export const RESULT_LOOKS: Record<ForgeCheck['state'], Look> = {
  passed: { label: 'Passed', icon: CircleCheck, tone: 'good' },
  failed: { label: 'Failed', icon: CircleX, tone: 'bad' },
  skipped: { label: 'Skipped', icon: CircleMinus, tone: 'neutral' },
  pending: { label: 'Pending', icon: Clock, tone: 'neutral' },
};
