import { attempt } from 'es-toolkit';
import { z } from 'zod';
import type { Turn } from '../backend.ts';
import type { CliSetup } from '../cli.ts';

export const RENEWAL_CHANNEL = 'codex-renewal';
const ADDRESS_VARIABLE = 'CODEX_REFRESH_TOKEN_URL_OVERRIDE';
const OPENAI_ADDRESS = 'https://auth.openai.com/oauth/token';
const TIMEOUT_MS = 60_000;

const renewal = z.looseObject({ grant_type: z.literal('refresh_token'), refresh_token: z.string().min(1) });
const renewed = z.object({ refresh_token: z.string() });

interface Reply {
  status: number;
  body: string;
}

async function post(address: string, request: object): Promise<Reply> {
  try {
    const response = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(request),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { status: response.status, body: await response.text() };
  } catch {
    return { status: 502, body: JSON.stringify({ error: { message: `Skep could not reach ${address}.` } }) };
  }
}

/**
 * A refresh token is good once, and Codex takes no lock while it spends one. So runs renew through Skep, which
 * sends each token once and gives all of them the same reply.
 */
export class Renewals {
  readonly #address: string;
  readonly #underWay = new Map<string, Promise<Reply>>();
  /** Kept for a run that asks a moment later, and in case the one that asked was closed before it could save. */
  #latest: { spent: string; reply: Reply } | null = null;

  constructor(address: string) {
    this.#address = address;
  }

  async answer(payload: unknown): Promise<Response> {
    const request = renewal.parse(payload);
    const token = request.refresh_token;
    const { status, body } =
      this.#latest?.spent === token
        ? this.#latest.reply
        : await (this.#underWay.get(token) ?? this.#send(request));
    return new Response(body, { status, headers: { 'content-type': 'application/json' } });
  }

  #send(request: z.output<typeof renewal>): Promise<Reply> {
    const spent = request.refresh_token;
    const sending = post(this.#address, request).then((reply) => {
      const next = renewed.safeParse(attempt(() => JSON.parse(reply.body) as unknown)[1]).data?.refresh_token;
      // A token that was not replaced is still good, and must get a new reply next time.
      if (reply.status === 200 && next && next !== spent) this.#latest = { spent, reply };
      this.#underWay.delete(spent);
      return reply;
    });
    this.#underWay.set(spent, sending);
    return sending;
  }
}

const bySignIn = new Map<string, Renewals>();

export function renewalsOf({ signInFolder, configured }: CliSetup): Renewals {
  const address = configured[ADDRESS_VARIABLE] ?? OPENAI_ADDRESS;
  const key = `${signInFolder} ${address}`;
  if (!bySignIn.has(key)) bySignIn.set(key, new Renewals(address));
  return bySignIn.get(key)!;
}

/** Codex cannot be given a header for this request. */
export function renewalEnvironment({ serverUrl, token }: Turn): Record<string, string> {
  return { [ADDRESS_VARIABLE]: `${serverUrl}/hook/${RENEWAL_CHANNEL}?token=${encodeURIComponent(token)}` };
}
