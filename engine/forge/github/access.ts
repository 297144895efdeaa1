import { z } from 'zod';
import { isRefusal } from '../refusal.ts';
import type { GitHubClient } from './client.ts';

/** Up to this many accounts are asked about one by one. A first sync can bring hundreds. */
const FEW = 10;
const LIST_FRESH_MS = 5_000;

const permission = z.object({ permission: z.string() });
const collaborators = z.array(
  z.object({ id: z.number(), login: z.string(), permissions: z.object({ push: z.boolean() }).optional() }),
);

/** Who may push to one repository. Where the token cannot find out, nobody may. */
export class Access {
  readonly #client: GitHubClient;
  readonly #asked = new Set<string>();
  #list: { at: number; logins: Promise<Set<string> | null> } | null = null;

  constructor(client: GitHubClient) {
    this.#client = client;
  }

  async canWrite(login: string): Promise<boolean> {
    const client = this.#client;
    const { app } = client.transport.options.credential;
    if (app && login === (await app.login()))
      return (await app.permissions(client.repo)).contents === 'write';
    // No other bot is a collaborator.
    if (!/^\w[\w-]*$/.test(login)) return false;
    this.#asked.add(login);
    if (this.#asked.size > FEW && (await this.#candidates())?.has(login.toLowerCase()) === false)
      return false;
    try {
      const found = await client.find(`~/collaborators/${login}/permission`, permission);
      // A maintainer reads as `write` here.
      return found?.permission === 'write' || found?.permission === 'admin';
    } catch (error) {
      if (isRefusal(error, 403)) return false;
      throw error;
    }
  }

  /** Everyone who might write, those in teams too, in one conditional list. Null if the token may not see it. */
  #candidates(): Promise<Set<string> | null> {
    const client = this.#client;
    const now = client.transport.options.now();
    if (this.#list && Math.abs(now - this.#list.at) < LIST_FRESH_MS) return this.#list.logins;
    const logins = client.ifOffered('collaborators', async () => {
      const rows = await client.list('~/collaborators', collaborators);
      return new Set(
        rows.filter((row) => row.permissions?.push !== false).map((row) => row.login.toLowerCase()),
      );
    });
    this.#list = { at: now, logins };
    logins.catch(() => (this.#list = null));
    return logins;
  }
}
