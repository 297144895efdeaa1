import { and, desc, eq, sql } from 'drizzle-orm';
import { memoize } from 'es-toolkit';
import { SkepError } from '../contract/errors.ts';
import { parseItemRef } from '../contract/references.ts';
import type { Verification } from '../contract/runs.ts';
import type { RepoSettings } from '../contract/settings.ts';
import { items, type Item } from '../store/tables/items.ts';
import { repos, type Repo } from '../store/tables/repos.ts';
import { runs, verifications, type Run } from '../store/tables/runs.ts';
import type { Ledger } from './ledger.ts';

/** These are asked at every step, and building a query takes far longer than running it. */
const byId = memoize((db: Ledger['db']) => ({
  repo: db
    .select()
    .from(repos)
    .where(eq(repos.id, sql.placeholder('id')))
    .prepare(),
  item: db
    .select()
    .from(items)
    .where(eq(items.id, sql.placeholder('id')))
    .prepare(),
  run: db
    .select()
    .from(runs)
    .where(eq(runs.id, sql.placeholder('id')))
    .prepare(),
}));

export function findRepo({ db }: Ledger, name: string): Repo | undefined {
  const named = eq(repos.key, name.trim().toLowerCase());
  return db
    .select()
    .from(repos)
    .where(and(named, eq(repos.active, true)))
    .get();
}

export function repoNamed(ledger: Ledger, name: string): Repo {
  const repo = findRepo(ledger, name);
  if (repo) return repo;
  const known = ledger.settings.current.repos.map((one) => one.name).join(', ') || 'none';
  throw new SkepError('not-found', `${name} is not one of Skep's repositories. It has: ${known}.`);
}

export function repoById({ db }: Ledger, id: number): Repo {
  return byId(db).repo.get({ id })!;
}

export function findRepoSettings({ settings }: Ledger, repo: Repo): RepoSettings | undefined {
  return settings.current.repos.find(
    ({ name, forge }) => name.toLowerCase() === repo.key && forge === repo.forge,
  );
}

export function settingsOfRepo(ledger: Ledger, repo: Repo): RepoSettings {
  const found = findRepoSettings(ledger, repo);
  if (found) return found;
  throw new SkepError('refused', ledger.settings.problem ?? `${repo.name} is no longer in skep.yaml.`);
}

export function findItem({ db }: Ledger, repoId: number, number: number): Item | undefined {
  return db
    .select()
    .from(items)
    .where(and(eq(items.repoId, repoId), eq(items.number, number)))
    .get();
}

export function findItemByRef(ledger: Ledger, ref: string): Item | undefined {
  const { repo, number } = parseItemRef(ref);
  const found = findRepo(ledger, repo);
  return found && findItem(ledger, found.id, number);
}

export function itemById({ db }: Ledger, id: number): Item {
  return byId(db).item.get({ id })!;
}

export function findRun({ db }: Ledger, id: string): Run | undefined {
  return byId(db).run.get({ id });
}

export function runById(ledger: Ledger, id: string): Run {
  const run = findRun(ledger, id);
  if (!run) throw new SkepError('not-found', `There is no run "${id}". \`skep runs\` lists them.`);
  return run;
}

/** Oldest first. */
export function pullsOfRun({ db }: Ledger, runId: string): Item[] {
  return db.select().from(items).where(eq(items.runId, runId)).orderBy(items.id).all();
}

export function verificationOf(
  { db }: Ledger,
  runId: string | null,
  sha: string | null,
): Verification | null {
  if (!runId || !sha) return null;
  const { result, command, output, at } = verifications;
  const latest = db
    .select({ sha: verifications.sha, result, command, output, at })
    .from(verifications)
    .where(and(eq(verifications.runId, runId), eq(verifications.sha, sha)))
    .orderBy(desc(verifications.id))
    .get();
  return latest ?? null;
}
