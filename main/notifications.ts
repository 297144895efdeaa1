import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Notification } from 'electron';
import type { Destination } from '../engine/contract/destination.ts';
import { messageOf } from '../engine/contract/errors.ts';
import type { Engine, Notice } from '../engine/host.ts';

/** A notification stays clickable in the system's list long after it has left the screen. */
const KEPT = 200;
/** Windows refuses a notification of over 5 KB. */
const LONGEST_BODY = 600;

const REFUSAL =
  process.platform === 'linux'
    ? 'This desktop did not take the notification. It needs libnotify and a notification service, such as dunst.'
    : "The system refused the notification. Allow Skep under Notifications in the system's settings.";

export interface NotifierParts {
  icon: string;
  open: (destination: Destination) => void;
  engine: () => Promise<Engine>;
}

/** Linux notification servers read the body, but not the title, as markup. */
function asPlainText(body: string): string {
  if (process.platform !== 'linux') return body;
  return body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** The system's notifications, and those that it would not show. */
export class Notifier {
  readonly changes = new EventEmitter<{ change: []; missed: [] }>();
  /** Why the system did not show the last one. */
  refusal: string | null = null;
  readonly #parts: NotifierParts;
  /** Held here because a notification that has been garbage collected reports no click. */
  readonly #shown = new Map<string, Notification>();
  readonly #missed = new Map<string, Notice>();

  constructor(parts: NotifierParts) {
    this.#parts = parts;
  }

  /** Newest first. */
  get missed(): Notice[] {
    return [...this.#missed.values()].reverse();
  }

  show(notice: Notice): void {
    const id = notice.id ?? randomUUID();
    this.withdraw(id);
    if (!Notification.isSupported()) return this.#miss(id, notice);
    const notification = this.#create(notice);
    notification.on('failed', () => this.#miss(id, notice));
    notification.on('show', () => {
      this.refusal = null;
      this.changes.emit('change');
    });
    this.#shown.set(id, notification);
    if (this.#shown.size > KEPT) this.withdraw(this.#shown.keys().next().value!);
    notification.show();
  }

  withdraw(id: string): void {
    this.#shown.get(id)?.close();
    this.#shown.delete(id);
    if (this.#missed.delete(id)) this.changes.emit('change');
  }

  /** Once Skep has quit, a click would lead nowhere. */
  withdrawAll(): void {
    for (const id of this.#shown.keys()) this.withdraw(id);
  }

  forgetMissed(): void {
    this.#missed.clear();
    this.changes.emit('change');
  }

  /** Electron has buttons and replies on macOS and Windows, and ignores them on Linux. */
  #create({ title, body, destination, actions = [], question, silent = false }: Notice): Notification {
    const { icon, open } = this.#parts;
    const notification = new Notification({
      title,
      body: asPlainText(body.slice(0, LONGEST_BODY).toWellFormed()),
      silent,
      actions: actions.map(({ label }) => ({ type: 'button', text: label })),
      hasReply: question !== undefined,
      replyPlaceholder: 'Your answer',
      // macOS shows the app's icon by itself, and would show this one beside it.
      ...(process.platform !== 'darwin' && { icon }),
    });
    const perform = (failure: string, work: (engine: Engine) => Promise<unknown>, kept = ''): void => {
      this.#parts
        .engine()
        .then(work)
        .catch((error: unknown) => this.show({ title: failure, body: messageOf(error) + kept, destination }));
    };
    notification.on('click', () => open(destination));
    notification.on('action', ({ actionIndex }) => {
      const action = actions[actionIndex];
      if (action) perform(`${action.label} failed`, (engine) => engine.call(action.call, action.input));
    });
    notification.on('reply', ({ reply: answer }) => {
      if (question === undefined || answer.trim() === '') return open(destination);
      const send = (engine: Engine): Promise<void> =>
        engine.call('messages.answer', { message: question, answer });
      perform('Your answer was not sent', send, `\nYou wrote: ${answer}`);
    });
    return notification;
  }

  #miss(id: string, notice: Notice): void {
    this.refusal = REFUSAL;
    this.#shown.delete(id);
    this.#missed.set(id, notice);
    if (this.#missed.size > KEPT) this.#missed.delete(this.#missed.keys().next().value!);
    this.changes.emit('change');
    this.changes.emit('missed');
  }
}
