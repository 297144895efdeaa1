import type { Authority } from '../../contract/intents.ts';

export const SCHEDULE_REASON = 'Your schedule for it came due.';
/** What a run says from the owner's word until the governor has looked at it. */
const JUST_ASKED = 'Starting.';

/** Nobody is there for a schedule or a repair, although it may have the owner's authority. Their answer or Retry sets `anyway`. */
export function isUnattended(run: {
  authority: Authority;
  startReason?: string;
  anyway?: boolean;
  repairs?: number;
}): boolean {
  return (
    run.authority === 'level' || Boolean(run.repairs) || (run.startReason === SCHEDULE_REASON && !run.anyway)
  );
}

/** The owner may have walked away from a run that has had to wait. */
export function hasWaited({ why = JUST_ASKED }: { why?: string }): boolean {
  return why !== JUST_ASKED;
}
