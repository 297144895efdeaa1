import { z } from 'zod';
import { call, view } from './define.ts';

/** Something that has not reached the forge, and that the owner asked for or must grant a permission for. */
export interface UnsentWrite {
  id: number;
  item: string | null;
  text: string;
  /** Why it is late; null while it is simply on its way. */
  reason: string | null;
  createdAt: number;
  canCancel: boolean;
}

export const outboxCalls = {
  'outbox.list': call<UnsentWrite[]>()('List your actions that have not reached their forge', {}),
  'outbox.cancel': call()('Stop trying to send one of them', { id: z.int() }),
};

export const outboxViews = {
  /** Only those that are late, so that an ordinary click does not flash by. */
  outbox: view<UnsentWrite, null>()({}),
};
