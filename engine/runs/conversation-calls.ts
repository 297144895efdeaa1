import { and, count, desc, eq, ne } from 'drizzle-orm';
import { ALLOW, DENY, type Message } from '../contract/conversation.ts';
import { MAX_BODY_LENGTH } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { addMessage, dequeue, messagesIn, updateMessage } from '../ledger/messages.ts';
import { recordRunEvent, updateRun } from '../ledger/run-records.ts';
import { isPublishing } from '../policy/governor/supervise.ts';
import { isLive } from '../policy/obstacles.ts';
import { messages, type StoredMessage } from '../store/tables/conversation.ts';
import type { Run } from '../store/tables/runs.ts';
import type { Handlers, HandlersOf, ViewSources } from '../views/subject.ts';
import { backendToResume } from './preflight.ts';
import { lineComments, ownerNote } from './prompt.ts';
import { addFollowUp } from './queue.ts';
import { backToAgent, byOwner, requireClaim } from './reopen.ts';
import type { Scheduler } from './scheduler.ts';
import type { RunServices } from './services.ts';

const MOST_QUEUED = 50;
const REOPENED = { actor: 'owner', action: 'reopened', text: 'Reopened the run with a message.' } as const;

function messageIn({ db }: Ledger, id: number, state: 'queued' | 'open'): StoredMessage {
  const message = db.select().from(messages).where(eq(messages.id, id)).get();
  if (!message) throw new SkepError('not-found', `There is no message ${id}.`);
  if (message.state === state) return message;
  throw new SkepError(
    'refused',
    state === 'queued'
      ? 'That message is no longer in the queue.'
      : 'The agent no longer waits for that answer.',
  );
}

export function conversationCalls(
  services: RunServices,
  scheduler: Scheduler,
): HandlersOf<'messages'> & Pick<Handlers, 'runs.send' | 'runs.messages'> {
  const { ledger } = services;
  const { store, db } = ledger;

  /** Closes the agent if it is open, and has it resume with whatever `tell` adds. All of it happens, or none. */
  async function resume<Result>(id: string, tell: (run: Run) => Result): Promise<Result> {
    const asked = runById(ledger, id);
    const backend = isLive(asked.state) ? asked.backend : await backendToResume(services, asked);
    return scheduler.afterChore(id, () => {
      const run = runById(ledger, id);
      const change = { ...byOwner(ledger, run, backend), ...backToAgent(ledger, run) };
      if (!isLive(run.state)) requireClaim(ledger, run, change);
      const result = store.write(() => {
        updateRun(ledger, id, change, isLive(run.state) ? undefined : REOPENED);
        return tell(run);
      });
      scheduler.abort(id);
      return result;
    });
  }

  function note(runId: string, action: string, text: string): void {
    recordRunEvent(ledger, runById(ledger, runId), { actor: 'owner', action, text });
  }

  async function answer(id: number, text: string): Promise<void> {
    const { runId, ask, text: question } = messageIn(ledger, id, 'open');
    if (ask?.kind === 'permission' && text !== ALLOW && text !== DENY)
      throw new SkepError('invalid', `Answer a permission request with ${ALLOW} or ${DENY}.`);
    const settle = (run: Run): void => {
      updateMessage(ledger, id, { state: 'done', answer: text });
      const said =
        ask?.kind === 'permission'
          ? `${text === ALLOW ? 'Allowed' : 'Denied'}: ${question.slice(0, 300)}`
          : 'Answered the agent.';
      const action = ask?.kind === 'permission' && text === ALLOW ? 'permitted' : 'answered';
      recordRunEvent(ledger, run, { actor: 'owner', action, text: said });
    };
    const reply = scheduler.lineOf(runId)?.repliers.get(id);
    if (reply) {
      store.write(() => settle(runById(ledger, runId)));
      return reply(text);
    }
    const tell = (run: Run): void => {
      settle(run);
      addFollowUp(ledger, runId, ownerNote(text, question));
      const next = messagesIn(ledger, runId, 'open').find((other) => other.ask?.kind === 'question');
      const isParked = next && run.state === 'needs-you';
      updateRun(ledger, runId, {
        blocker: next?.text ?? null,
        ...(isParked && { why: `The agent asks: ${next.text}` }),
      });
    };
    // With another question still open, the agent is better resumed once, with both answers.
    if (messagesIn(ledger, runId, 'open').length > 1) store.write(() => tell(runById(ledger, runId)));
    else await resume(runId, tell);
  }

  return {
    'runs.messages': ({ run, limit }) =>
      conversationView(ledger).conversation.read({ run: runById(ledger, run).id, limit }).rows,

    async 'runs.send'({ run: id, text: typed, lines }) {
      const text = [typed, lineComments(lines)].filter(Boolean).join('\n\n');
      if (!text) throw new SkepError('invalid', 'The message is empty.');
      if (text.length > MAX_BODY_LENGTH)
        throw new SkepError('invalid', 'A message holds at most 60,000 characters.');
      const { state } = runById(ledger, id);
      const question = messagesIn(ledger, id, 'open').findLast(({ ask }) => ask?.kind === 'question');
      if (state === 'needs-you' && question) {
        await answer(question.id, text);
        return { message: question.id };
      }
      if (messagesIn(ledger, id, 'queued').length >= MOST_QUEUED)
        throw new SkepError(
          'refused',
          `At most ${MOST_QUEUED} messages can wait. Cancel one, or send it now.`,
        );
      const enqueue = (): StoredMessage =>
        store.write(() => {
          note(id, 'message-sent', 'Sent the agent a message.');
          return addMessage(ledger, id, { kind: 'owner', state: 'queued', text });
        });
      const isBusy = state === 'working' || state === 'queued';
      return { message: (isBusy ? enqueue() : await resume(id, enqueue)).id };
    },

    'messages.edit'({ message, text }) {
      const { id, runId } = messageIn(ledger, message, 'queued');
      store.write(() => {
        updateMessage(ledger, id, { text });
        note(runId, 'message-edited', 'Edited a message before the agent had it.');
      });
    },

    'messages.move'({ message: id, by }) {
      const message = messageIn(ledger, id, 'queued');
      const queue = messagesIn(ledger, message.runId, 'queued');
      const other = queue[queue.findIndex((one) => one.id === id) + by];
      if (!other) return;
      store.write(() => {
        updateMessage(ledger, id, { place: other.place });
        updateMessage(ledger, other.id, { place: message.place });
      });
    },

    'messages.cancel'({ message }) {
      const { id, runId } = messageIn(ledger, message, 'queued');
      store.write(() => {
        db.delete(messages).where(eq(messages.id, id)).run();
        note(runId, 'message-cancelled', 'Took back a message before the agent had it.');
      });
    },

    async 'messages.sendNow'({ message }) {
      const run = runById(ledger, messageIn(ledger, message, 'queued').runId);
      if (run.state === 'working' && isPublishing(run.step))
        throw new SkepError(
          'refused',
          'The change is being pushed. Your message goes to the agent straight afterwards.',
        );
      await resume(run.id, () => {
        dequeue(ledger, messageIn(ledger, message, 'queued'), 'sending');
        note(run.id, 'message-hurried', 'Interrupted the agent to give it a message.');
      });
    },

    'messages.answer': ({ message, answer: text }) => answer(message, text),
  };
}

export function conversationView(ledger: Ledger): Pick<ViewSources, 'conversation'> {
  const { db } = ledger;
  const shown = ({ id, kind, state, text, ask, answer, at }: StoredMessage): Message => ({
    id,
    kind,
    state,
    text,
    ask,
    answer,
    at,
  });
  return {
    conversation: {
      tables: [messages],
      read({ run, limit }) {
        const ofRun = eq(messages.runId, run);
        const latest = db
          .select()
          .from(messages)
          .where(and(ofRun, ne(messages.state, 'queued')))
          .orderBy(desc(messages.place))
          .limit(limit)
          .all();
        return {
          rows: [...latest.reverse(), ...messagesIn(ledger, run, 'queued')].map(shown),
          meta: db.select({ total: count() }).from(messages).where(ofRun).get()!,
        };
      },
    },
  };
}
