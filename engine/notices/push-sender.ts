import pRetry from 'p-retry';
import { SkepError } from '../contract/errors.ts';
import type { PushSettings } from '../contract/notice-settings.ts';
import type { PushMessage } from './push-message.ts';

const TIMEOUT_MS = 10_000;
const FIRST_PAUSE_MS = 1_000;
const PAUSE_FACTOR = 4;

export interface PushTarget {
  service: Exclude<PushSettings['service'], 'off'>;
  address: string;
  token: string | null;
}

/** Its words name only the host, since the rest of an address may be a password. */
class PushError extends SkepError {
  readonly mayPass: boolean;

  constructor(message: string, mayPass: boolean) {
    super(mayPass ? 'unavailable' : 'refused', message);
    this.mayPass = mayPass;
  }
}

/** ntfy takes JSON at its root only. Its other way, headers, would not carry every title as it is. */
function requestFor({ service, address }: PushTarget, push: PushMessage): { url: URL; body: object } {
  if (service === 'webhook') return { url: new URL(address), body: push };
  const { title, message, events } = push;
  const click = events.length === 1 ? (events[0]!.item?.url ?? undefined) : undefined;
  return { url: new URL('.', address), body: { topic: address.split('/').at(-1), title, message, click } };
}

function refusalOf(host: string, status: number): PushError {
  const said = `${host} answered ${status}.`;
  if (status === 401 || status === 403)
    return new PushError(`${said} It needs a token that may publish there.`, false);
  if (status === 408 || status === 429 || status >= 500)
    return new PushError(`${said} It is busy or failing, so try again later.`, true);
  if (status < 400) return new PushError(`${said} Skep follows no redirect: give the final address.`, false);
  return new PushError(`${said} Check the address.`, false);
}

async function post(target: PushTarget, push: PushMessage, signal: AbortSignal): Promise<void> {
  const { url, body } = requestFor(target, push);
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      ...(target.token && { Authorization: `Bearer ${target.token}` }),
    },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch(() => {
    throw new PushError(`${url.host} could not be reached. Check the address and the network.`, true);
  });
  await response.body?.cancel();
  if (!response.ok) throw refusalOf(url.host, response.status);
}

/** Tries again, after 1, 4 and 16 seconds and so on, only where waiting may help. */
export function sendPush(
  target: PushTarget,
  push: PushMessage,
  { retries, signal }: { retries: number; signal: AbortSignal },
): Promise<void> {
  return pRetry(() => post(target, push, signal), {
    retries,
    signal,
    minTimeout: FIRST_PAUSE_MS,
    factor: PAUSE_FACTOR,
    shouldRetry: ({ error }) => error instanceof PushError && error.mayPass,
  });
}
