import { eq } from 'drizzle-orm';
import { quotas } from '../../store/tables/forge-state.ts';
import { ForgeError } from '../forge.ts';
import { isBackground } from '../priority.ts';
import type { ServerOptions } from '../server.ts';
import type { Answer } from './answer.ts';

export type Resource = 'core' | 'graphql';
type Row = typeof quotas.$inferSelect;

const RESERVE = 0.1;
const FIRST_WAIT_MS = 60_000;
const LONGEST_WAIT_MS = 60 * 60_000;

function numberIn({ headers }: Answer, name: string): number | null {
  return /^\d+$/.test(String(headers[name])) ? Number(headers[name]) : null;
}

function figuresIn(answer: Answer): Pick<Row, 'limit' | 'remaining' | 'resetAt'> | null {
  const remaining = numberIn(answer, 'x-ratelimit-remaining');
  const reset = numberIn(answer, 'x-ratelimit-reset');
  if (remaining === null) return null;
  return {
    limit: numberIn(answer, 'x-ratelimit-limit'),
    remaining,
    resetAt: reset === null ? null : reset * 1000,
  };
}

function isLimit(answer: Answer): boolean {
  const { errors, message } = (answer.data ?? {}) as { errors?: unknown; message?: unknown };
  if (answer.status === 429) return true;
  // GraphQL reports a limit under status 200.
  if (
    Array.isArray(errors) &&
    errors.some((error: { type?: unknown } | null) => /^RATE_LIMIT/.test(String(error?.type)))
  )
    return true;
  if (answer.status !== 403) return false;
  return (
    numberIn(answer, 'x-ratelimit-remaining') === 0 ||
    numberIn(answer, 'retry-after') !== null ||
    /rate limit|abuse detection/i.test(String(message))
  );
}

/** One server's allowance. It lives in the store alone, so a restart obeys a limit too. */
export class Quota {
  readonly #options: ServerOptions;
  #limitsInARow = 0;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** Throws `limited` unless a request may leave now. Git draws on no resource. */
  admit(resource: Resource | null): void {
    const now = this.#options.now();
    const rows = this.#rows();
    const blockedUntil = Math.max(0, ...rows.map((row) => row.blockedUntil ?? 0));
    if (blockedUntil > now) throw this.#limited('is limiting requests', blockedUntil);

    const { limit, remaining, resetAt } = rows.find((row) => row.resource === resource) ?? {};
    if (!limit || typeof remaining !== 'number' || !resetAt || resetAt <= now) return;
    if (remaining === 0) throw this.#limited('has no quota left for this account', resetAt);
    if (isBackground() && remaining <= limit * RESERVE) {
      throw this.#limited('has a tenth of its quota left, which is kept for your own actions', resetAt);
    }
  }

  /** Stores a limit reply and gives its error. Null for any other. The headers alone often tell. */
  recordLimit(resource: Resource, answer: Answer): ForgeError | null {
    if (!isLimit(answer)) return null;
    const now = this.#options.now();
    const figures = figuresIn(answer);
    const retryAfter = numberIn(answer, 'retry-after');
    const resetAt = figures?.remaining === 0 ? (figures.resetAt ?? 0) : 0;
    const told = Math.max(retryAfter ? now + retryAfter * 1000 : 0, resetAt);
    const backOff = Math.min(FIRST_WAIT_MS * 2 ** this.#limitsInARow++, LONGEST_WAIT_MS);
    // A reset that seems past means that our clock is ahead of the server's.
    const blockedUntil = Math.max(told > now ? told : now + backOff, this.#row(resource)?.blockedUntil ?? 0);
    this.#save(resource, { ...figures, blockedUntil });
    return this.#limited('is limiting requests', blockedUntil);
  }

  /** Stores what a reply says of the allowance, and throws `limited` if it is a limit reply. */
  record(resource: Resource, answer: Answer): void {
    const limited = this.recordLimit(resource, answer);
    if (limited) throw limited;

    const now = this.#options.now();
    const known = this.#row(resource);
    this.#limitsInARow = 0;
    if (known?.blockedUntil && known.blockedUntil <= now) this.#save(resource, { blockedUntil: null });
    const figures = figuresIn(answer);
    if (!figures) return;
    const { limit, remaining, resetAt } = figures;
    // The reset of an untouched quota moves with every reply, which is not worth a write.
    const newPeriod = known?.resetAt !== resetAt && (remaining !== limit || (known?.resetAt ?? 0) <= now);
    if (known?.remaining !== remaining || known.limit !== limit || newPeriod) {
      this.#save(resource, figures);
    }
  }

  #rows(): Row[] {
    return this.#options.store.db.select().from(quotas).where(eq(quotas.forge, this.#options.forge)).all();
  }

  #row(resource: Resource): Row | undefined {
    return this.#rows().find((row) => row.resource === resource);
  }

  #save(resource: Resource, set: Partial<Row>): void {
    const { store, forge } = this.#options;
    const target = [quotas.forge, quotas.resource];
    store.write(() =>
      store.db
        .insert(quotas)
        .values({ forge, resource, ...set })
        .onConflictDoUpdate({ target, set })
        .run(),
    );
  }

  #limited(cause: string, retryAt: number): ForgeError {
    const time = new Date(retryAt).toLocaleTimeString([], { timeStyle: 'short' });
    return new ForgeError('limited', `${this.#options.settings.url} ${cause}. Skep carries on at ${time}.`, {
      retryAt,
    });
  }
}
