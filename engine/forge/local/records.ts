import { and, asc, eq, gte, max, type SQL } from 'drizzle-orm';
import { closedIssues } from '../../contract/references.ts';
import type { Store } from '../../store/store.ts';
import { localComments, localItems } from '../../store/tables/local-forge.ts';
import { repos } from '../../store/tables/repos.ts';
import { ForgeError, type ForgeComment, type ItemKey } from '../forge.ts';

export type LocalItem = typeof localItems.$inferSelect;
type NewItem = Pick<LocalItem, 'kind' | 'title' | 'body'> &
  Partial<Pick<LocalItem, 'headRef' | 'baseRef' | 'headSha'>>;

/** The only account that the local forge has. */
export const VIEWER = 'you';

/** One repository's issues, pull requests and comments. */
export class LocalRecords {
  readonly #store: Store;
  readonly #repoId: number;
  readonly #now: () => number;

  constructor(store: Store, repoId: number, now: () => number) {
    this.#store = store;
    this.#repoId = repoId;
    this.#now = now;
  }

  select(...conditions: (SQL | undefined)[]): LocalItem[] {
    const where = and(eq(localItems.repoId, this.#repoId), ...conditions);
    return this.#store.db.select().from(localItems).where(where).orderBy(asc(localItems.number)).all();
  }

  find({ kind, number }: ItemKey): LocalItem | null {
    return this.select(eq(localItems.number, number), eq(localItems.kind, kind))[0] ?? null;
  }

  get(key: ItemKey): LocalItem {
    const item = this.find(key);
    if (item) return item;
    throw new ForgeError(
      'missing',
      `There is no ${key.kind === 'pr' ? 'pull request' : 'issue'} #${key.number}.`,
    );
  }

  openPulls(): LocalItem[] {
    return this.select(eq(localItems.kind, 'pr'), eq(localItems.state, 'open'));
  }

  createdSince(kind: ItemKey['kind'], since: number): LocalItem[] {
    return this.select(eq(localItems.kind, kind), gte(localItems.createdAt, since));
  }

  /** The highest number and the latest time of update so far. */
  latest(): { number: number; updatedAt: number } {
    const row = this.#store.db
      .select({ number: max(localItems.number), updatedAt: max(localItems.updatedAt) })
      .from(localItems)
      .where(eq(localItems.repoId, this.#repoId))
      .get();
    return { number: row?.number ?? 0, updatedAt: row?.updatedAt ?? 0 };
  }

  add(item: NewItem): LocalItem {
    if (item.title.trim() === '') throw new ForgeError('rejected', 'Give it a title.');
    return this.#store.write(() => {
      const identity = { repoId: this.#repoId, number: this.latest().number + 1 };
      const values = {
        ...item,
        ...identity,
        state: 'open' as const,
        createdAt: this.#now(),
        updatedAt: this.#stamp(),
      };
      return this.#store.db.insert(localItems).values(values).returning().get();
    });
  }

  update(number: number, change: Partial<Pick<LocalItem, 'state' | 'labels' | 'headSha'>>): void {
    this.#store.write(() =>
      this.#store.db
        .update(localItems)
        .set({ ...change, updatedAt: this.#stamp() })
        .where(and(eq(localItems.repoId, this.#repoId), eq(localItems.number, number)))
        .run(),
    );
  }

  /** Also closes the issues that the pull request says it closes. */
  recordMerge(pull: LocalItem): void {
    this.#store.write(() => {
      this.update(pull.number, { state: 'merged', headSha: pull.headSha });
      const repo = this.#store.db
        .select({ name: repos.name })
        .from(repos)
        .where(eq(repos.id, this.#repoId))
        .get();
      for (const number of closedIssues(pull.body, repo?.name ?? '')) {
        if (this.find({ kind: 'issue', number })?.state === 'open') this.update(number, { state: 'closed' });
      }
    });
  }

  comments(key: ItemKey): ForgeComment[] {
    const where = and(eq(localComments.repoId, this.#repoId), eq(localComments.number, this.get(key).number));
    return this.#store.db
      .select()
      .from(localComments)
      .where(where)
      .orderBy(asc(localComments.id))
      .all()
      .map(toComment);
  }

  addComment(key: ItemKey, body: string): ForgeComment {
    return this.#store.write(() => {
      const { number } = this.get(key);
      this.update(number, {});
      const values = { repoId: this.#repoId, number, body, createdAt: this.#now() };
      return toComment(this.#store.db.insert(localComments).values(values).returning().get());
    });
  }

  /** Always later than the last, so that a clock that stands still or is set back hides no change from a cursor. */
  #stamp(): number {
    return Math.max(this.#now(), this.latest().updatedAt + 1);
  }
}

function toComment({ id, body, createdAt }: typeof localComments.$inferSelect): ForgeComment {
  return { id: String(id), author: VIEWER, body, createdAt };
}
