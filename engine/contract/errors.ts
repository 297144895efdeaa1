export type ErrorCode = 'invalid' | 'not-found' | 'refused' | 'unavailable' | 'internal';

/** A failure whose message is written for the owner: it names the cause and, where there is one, the remedy. */
export class SkepError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** How a result crosses a process boundary, where a thrown error would lose its code. */
export type Reply<Value> = { ok: true; value: Value } | { ok: false; code: ErrorCode; message: string };

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function toReply<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return {
      ok: false,
      code: error instanceof SkepError ? error.code : 'internal',
      message: messageOf(error),
    };
  }
}

export function fromReply<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value;
  throw new SkepError(reply.code, reply.message);
}
