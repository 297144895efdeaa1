import { and, eq, ne } from 'drizzle-orm';
import { setSetting } from '../config/settings-file.ts';
import { ForgeError, type RepoFacts } from '../forge/forge.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repoById } from '../ledger/lookup.ts';
import { items, links } from '../store/tables/items.ts';
import { repos, type Repo } from '../store/tables/repos.ts';

/** Frees a name. The records stay, under a key that no repository can have. */
function retire({ db }: Ledger, { id, key }: Repo): void {
  db.update(repos)
    .set({ key: `${key}@${id}`, active: false })
    .where(eq(repos.id, id))
    .run();
}

function rename(ledger: Ledger, repo: Repo, name: string): void {
  const { db, store, settings } = ledger;
  const key = name.toLowerCase();
  const twin = settings.current.repos.find((one) => one.name.toLowerCase() === key);
  if (twin)
    throw new ForgeError(
      'rejected',
      `${repo.name} is now ${name}, which Skep has as well. Remove one of them.`,
    );
  // The forge redirects meanwhile, so this can wait for the file to be mended.
  if (settings.problem) return;
  store.write(() => {
    const former = db
      .select()
      .from(repos)
      .where(and(eq(repos.key, key), eq(repos.forge, repo.forge), ne(repos.id, repo.id)))
      .get();
    if (former) retire(ledger, former);
    db.update(repos).set({ name, key }).where(eq(repos.id, repo.id)).run();
    db.update(links).set({ repo: key }).where(eq(links.repo, repo.key)).run();
    // A pull request's standing holds its reference.
    const pulls = db
      .select({ id: items.id })
      .from(items)
      .where(and(eq(items.repoId, repo.id), eq(items.state, 'open'), eq(items.kind, 'pr')));
    pulls.all().forEach(({ id }) => store.touchItem(id));
    record(ledger, {
      actor: 'skep',
      action: 'repo.renamed',
      repoId: repo.id,
      text: `Followed ${repo.name} to its new name, ${name}.`,
    });
    settings.edit((document, { repos: listed }) => {
      setSetting(
        document,
        ['repos', listed.findIndex((one) => one.name.toLowerCase() === repo.key), 'name'],
        name,
      );
    }, 'recorded-call');
  });
}

/** Follows a rename into the settings. Another repository under the old name gets records of its own, since its numbers mean other things. */
export function followIdentity(ledger: Ledger, repoId: number, { id, name }: RepoFacts): void {
  const { db, store, settings } = ledger;
  const repo = repoById(ledger, repoId);
  if (id === null || name === null || !repo.active) return;
  if (repo.forgeId !== null && repo.forgeId !== id) {
    const text = `Set aside its records of ${repo.name}, because another repository now has that name.`;
    store.write(() => {
      retire(ledger, repo);
      record(ledger, { actor: 'skep', action: 'repo.replaced', repoId, text });
    });
    settings.announce();
    throw new ForgeError('rejected', `${repo.name} is now another repository, so Skep reads it afresh.`);
  }
  if (repo.forgeId === null)
    store.write(() => db.update(repos).set({ forgeId: id }).where(eq(repos.id, repoId)).run());
  if (name.toLowerCase() !== repo.key) rename(ledger, repo, name);
}
