import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { eq } from 'drizzle-orm';
import { chunk, uniqBy } from 'es-toolkit';
import type { ItemLink } from '../contract/items.ts';
import {
  callsItselfEpic,
  childrenIn,
  dependenciesIn,
  itemRef,
  type Reference,
} from '../contract/references.ts';
import type { ForgeItem } from '../forge/forge.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { links, type Item } from '../store/tables/items.ts';
import type { Repo } from '../store/tables/repos.ts';

type Link = typeof links.$inferSelect;

/** Stores an issue's ties: the forge's own, or those last read if this reading has none, and then its text's. */
export function saveLinks(
  { db }: Ledger,
  repo: Repo,
  issue: Item,
  read: Pick<ForgeItem, 'blockedBy' | 'children'>,
): void {
  const known = db
    .select()
    .from(links)
    .where(eq(links.itemId, issue.id))
    .orderBy(links.kind, links.position)
    .all();
  const native = (kind: Link['kind'], fresh?: ItemLink[]): ItemLink[] =>
    fresh ?? known.filter((link) => link.kind === kind && link.open !== null);
  const written = (references: Reference[]): ItemLink[] =>
    references
      .filter((one) => one.repo !== repo.key || one.number !== issue.number)
      .map((one) => ({ ...one, open: null }));
  const rowsOf = (kind: Link['kind'], ties: ItemLink[]): Link[] =>
    uniqBy(ties, (tie) => itemRef(tie.repo.toLowerCase(), tie.number)).map(
      ({ repo: name, number, open }, position) => ({
        itemId: issue.id,
        kind,
        position,
        repo: name.toLowerCase(),
        number,
        open,
      }),
    );

  const children = native('child', read.children);
  const listed =
    children.length === 0 && callsItselfEpic(issue.title, issue.labels)
      ? childrenIn(issue.body, repo.key)
      : [];
  const wanted = [
    ...rowsOf('blocked-by', [
      ...native('blocked-by', read.blockedBy),
      ...written(dependenciesIn(issue.body, repo.key)),
    ]),
    ...rowsOf('child', [...children, ...written(listed)]),
  ];
  if (isDeepStrictEqual(wanted, known)) return;
  db.delete(links).where(eq(links.itemId, issue.id)).run();
  if (wanted.length > 0) db.insert(links).values(wanted).run();
}

/** Once a repository has been read whole, what is not stored from it is known to be closed. */
export async function touchLinksInto({ db, store }: Ledger, repoKey: string): Promise<void> {
  const linking = db.selectDistinct({ id: links.itemId }).from(links).where(eq(links.repo, repoKey)).all();
  for (const slice of chunk(linking, 20)) {
    store.write(() => slice.forEach(({ id }) => store.touchItem(id)));
    await setImmediate();
  }
}
