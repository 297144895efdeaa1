import type { Token } from './model.ts';
import { Refusal, Reply, type Headers } from './replies.ts';
import type { World } from './world.ts';

export type Resource = 'core' | 'graphql' | 'search';

const HOUR = 3_600_000;
const SECONDARY = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';

/** Allowances belong to an account or an installation, whichever of its tokens spends them. */
export class Quota {
  readonly #world: World;
  readonly #windows = new Map<string, { limit: number; used: number; reset: number }>();
  #recent: { at: number; payer: string; resource: Resource; write: boolean }[] = [];
  #block = { until: 0, status: 403, retryAfter: true };

  constructor(world: World) {
    this.#world = world;
  }

  window(token: Token | null, resource: Resource) {
    const key = `${token?.payer} ${resource}`;
    const now = this.#world.now();
    if ((this.#windows.get(key)?.reset ?? -1) * 1000 <= now) {
      const limit = resource === 'search' ? 30 : token ? 5000 : 60;
      this.#windows.set(key, { limit, used: 0, reset: (now + HOUR) / 1000 });
    }
    return this.#windows.get(key)!;
  }

  read(token: Token | null, resource: Resource) {
    const { limit, used, reset } = this.window(token, resource);
    return { limit, used, remaining: Math.max(0, limit - used), reset };
  }

  headers(token: Token | null, resource: Resource): Headers {
    if (!this.#world.switches.rateLimits) return {};
    const values = Object.entries({ ...this.read(token, resource), resource });
    return Object.fromEntries(values.map(([name, value]) => [`x-ratelimit-${name}`, `${value}`]));
  }

  block(seconds: number, status = 403, retryAfter = true): void {
    this.#block = { until: this.#world.clock() + seconds * 1000, status, retryAfter };
  }

  #countMinute(payer: string, resource: Resource, write: boolean): void {
    const at = this.#world.clock();
    this.#recent = [...this.#recent.filter((each) => each.at > at - 60_000), { at, payer, resource, write }];
    const own = this.#recent.filter((each) => each.payer === payer && each.resource === resource);
    const writes = own.filter((each) => each.write).length;
    if (writes > 80 || own.length + 4 * writes > (resource === 'graphql' ? 2000 : 900)) this.block(60);
  }

  /** The reply to a request that a limit keeps out, or null. */
  refusal(token: Token | null, resource: Resource, write: boolean): Reply | null {
    const { switches, clock } = this.#world;
    if (switches.secondaryLimits && this.#block.until <= clock())
      this.#countMinute(token?.payer ?? '', resource, write);
    const { until, status, retryAfter } = this.#block;
    if (until > clock()) {
      const wait = `${Math.ceil((until - clock()) / 1000)}`;
      return new Refusal(status, SECONDARY, {}, retryAfter ? { 'retry-after': wait } : {}).reply;
    }
    if (!switches.rateLimits || this.read(token, resource).remaining > 0) return null;
    const message = `API rate limit exceeded for ${token ? `user ID ${token.user.id}` : '127.0.0.1'}.`;
    if (resource === 'graphql') return new Reply(200, { errors: [{ type: 'RATE_LIMITED', message }] });
    return new Refusal(403, message).reply;
  }
}
