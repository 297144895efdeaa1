import {
  BadgeCheck,
  CircleCheck,
  CircleSlash,
  CircleX,
  Clock,
  EyeOff,
  GitMerge,
  MessageSquare,
  RotateCcw,
  RotateCw,
  ScrollText,
} from '@lucide/vue';
import type { DeliveryRow, EndToEnd } from '#contract/deliveries.ts';
import { call } from '../../bridge.ts';
import { useNavigation } from '../../shell/navigation.ts';
import type { Command, Look } from '../../ui/command.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { shortRef } from '../../ui/words.ts';

const TEST_LOOKS: Record<EndToEnd, Look> = {
  due: { label: 'Test due', icon: Clock, tone: 'active' },
  passed: { label: 'Test passed', icon: CircleCheck, tone: 'good' },
  failed: { label: 'Test failed', icon: CircleX, tone: 'bad' },
  'not-run': { label: 'Test not run', icon: CircleSlash, tone: 'attention' },
};

export function deliveryLook({ e2e }: DeliveryRow): Look {
  return e2e ? TEST_LOOKS[e2e.state] : { label: 'Merged', icon: GitMerge, tone: 'neutral' };
}

export function wentWrong({ e2e }: DeliveryRow): boolean {
  return e2e?.state === 'failed' || e2e?.state === 'not-run';
}

async function verify({ id: item }: DeliveryRow): Promise<void> {
  await call('deliveries.verify', { item });
  useOverlays().toast(`Verified ${shortRef(item)}.`);
}

/** Best first. */
export function deliveryCommands(delivery: DeliveryRow): Command[] {
  const { id: item, run, e2e } = delivery;
  const overlays = useOverlays();
  const output: Command = {
    label: 'See output',
    icon: ScrollText,
    run: () => overlays.showDialog(import('./EndToEndDialog.vue'), { delivery }),
  };
  const again: Command = {
    label: 'Test again',
    icon: RotateCw,
    run: () => call('deliveries.retest', { item }),
  };
  const verified: Command = { label: 'Verify', icon: BadgeCheck, run: () => verify(delivery) };
  return [
    wentWrong(delivery) ? output : verified,
    {
      label: 'Not complete',
      icon: RotateCcw,
      run: () => overlays.showDialog(import('./NotCompleteDialog.vue'), { delivery }),
    },
    { label: 'Discuss', icon: MessageSquare, run: () => useNavigation().answerRun(run) },
    ...(wentWrong(delivery) ? [verified] : []),
    ...(e2e && e2e.state !== 'due' ? [again] : []),
    { label: 'Dismiss', icon: EyeOff, run: () => call('deliveries.dismiss', { item }) },
  ];
}

export function deliveryMenu(delivery: DeliveryRow): Menu {
  return { label: `Actions for ${shortRef(delivery.id)}`, commands: deliveryCommands(delivery) };
}
