import { clamp } from 'es-toolkit';
import { loadPricer } from '../../backends/prices.ts';
import { secretsIn } from '../../config/known-secrets.ts';
import { holdBackend } from '../../ledger/backend-holds.ts';
import { itemById } from '../../ledger/lookup.ts';
import { lastSaid } from '../../ledger/messages.ts';
import { newRunToken } from '../../ledger/run-tokens.ts';
import { withAttempt } from '../attempts.ts';
import { hasNews, releaseQueue } from '../queue.ts';
import type { RunContext } from '../run-context.ts';
import { Follower, type TurnEnd } from '../turn/follower.ts';
import { prepareLaunch } from '../turn/launch.ts';
import { Recorder } from '../turn/recorder.ts';
import { catchUp } from './catch-up.ts';
import { finishReview } from './review.ts';

/** How long to stay away from a model that has reached a limit. The longest allowance is a week. */
const LIMIT_WAIT_MS = { least: 1_000, unstated: 5 * 60_000, most: 8 * 24 * 60 * 60_000 };

async function runAgent(context: RunContext): Promise<TurnEnd> {
  const { services, run } = context;
  const backend = services.backends.get(run.backend);
  const { token, tokenHash } = newRunToken();
  const [{ spec, follow }, secrets, price] = await Promise.all([
    prepareLaunch(context, backend, token),
    services.knownSecrets(),
    loadPricer(() => context.ledger.settings.current.prices),
  ]);
  context.update({ turns: run.turns + 1 }, { action: 'turn', text: `${backend.label} started.` });
  context.dropQuestions();
  context.narrate(`${backend.label} is working.`);
  const recorder = new Recorder(context, [...secrets, ...secretsIn(spec.env)], price);
  recorder.active({ tool: null });
  const follower = new Follower(context, backend.label, recorder, follow);
  try {
    return await withAttempt(context, { kind: 'agent', spec, tokenHash }, (process) =>
      follower.follow(process),
    );
  } finally {
    await follower.close();
  }
}

/** The run keeps its claim and its workspace, and the scheduler starts it again when the backend is released. */
function waitForBackend(
  context: RunContext,
  { cause, resetsAt }: Extract<TurnEnd, { type: 'failed' }>,
): void {
  const { ledger, run, services } = context;
  const label = services.backends.labelOf(run.backend);
  if (cause === 'other')
    return context.waitForOwner(
      'answer',
      `${label} stopped on an error from its model. Its terminal has the details.`,
    );
  const { least, unstated, most } = LIMIT_WAIT_MS;
  const wait = resetsAt && Number.isFinite(resetsAt) ? clamp(resetsAt - ledger.now(), least, most) : unstated;
  const text = cause === 'limit' ? `${label} has reached a limit.` : `${label}'s sign-in or key was refused.`;
  ledger.store.write(() => {
    holdBackend(ledger, {
      backend: run.backend,
      cause,
      until: cause === 'limit' ? Math.ceil(ledger.now() + wait) : null,
    });
    context.update({ state: 'queued', waitsFor: null, why: text }, { action: cause, text });
  });
}

/** One turn of the agent, in the run's terminal. */
export async function takeTurn(context: RunContext): Promise<void> {
  const { ledger, services } = context;
  const { id, itemId, turns, backend, blocker: unanswered } = context.run;
  // The turn in which it asked was cut short.
  if (unanswered) return context.waitForOwner('answer', `The agent asks: ${unanswered}`);
  // The owner may have answered on the issue. With the forge away, the agent goes on with what is known.
  if (itemId !== null && turns > 0)
    await context.untilAborted(context.remote.refreshComments(itemById(ledger, itemId)).catch(() => {}));
  await catchUp(context);
  releaseQueue(ledger, id);

  const end = await runAgent(context);
  if (end.type === 'failed') return waitForBackend(context, end);
  const label = services.backends.labelOf(backend);
  if (end.type === 'exited' && end.code !== 0)
    return context.end('failed', `${label} exited with code ${end.code}. Its output is in the terminal.`);
  const { blocker, outcome } = context.run;
  // What the owner queued was written before the question, so it is not the answer.
  if (blocker) return context.waitForOwner('answer', `The agent asks: ${blocker}`);
  if (end.type === 'exited')
    return context.waitForOwner('answer', `${label} was closed before it had finished. Its work is kept.`);
  const working = { state: 'working', waitsFor: null } as const;
  if (hasNews(ledger, context.run)) context.update(working);
  else if (outcome === 'review') finishReview(context);
  else if (outcome === 'decision')
    context.end('done', 'Finished. See Let Skep decide on its item.', { step: 'finished' });
  else if (outcome === 'report')
    context.end(
      'done',
      lastSaid(ledger, id) ? 'The report is in the chat.' : 'It ended with nothing to say.',
      { step: 'finished' },
    );
  else context.update({ ...working, step: 'collect' });
}
