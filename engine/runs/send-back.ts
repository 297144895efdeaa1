import { addMessage } from '../ledger/messages.ts';
import type { RunContext } from './run-context.ts';

/** Gives a fault in the change back to the agent, a bounded number of times, and then fails the run. */
export function sendBack(context: RunContext, fault: string, note: string): void {
  const { followUps, verifyRetries } = context.run;
  const back = { step: 'agent' as const, followUps: [...followUps, note] };
  if (verifyRetries >= context.ledger.settings.current.limits.verify_retries) {
    const tries = verifyRetries === 0 ? '' : ` after ${verifyRetries + 1} tries`;
    return context.end('failed', `${fault}${tries}. Nothing was pushed.`, back);
  }
  const text = `${fault}. Sent that back to the agent.`;
  context.update({ ...back, verifyRetries: verifyRetries + 1 }, { action: 'sent-back', text });
  addMessage(context.ledger, context.run.id, { kind: 'skep', text });
}
