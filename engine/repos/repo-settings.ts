import { isPlainObject, pick } from 'es-toolkit';
import prettyMs from 'pretty-ms';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import type { RepoOptions } from '../contract/repos.ts';
import { settingsSchema, type RepoSettings, type Settings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { locationOf, type Address } from '../remotes/remotes.ts';

type Extras = Partial<RepoOptions & Pick<RepoSettings, 'backend'>>;

function indexOf(settings: Settings, name: string): number {
  return settings.repos.findIndex((repo) => repo.name.toLowerCase() === name.toLowerCase());
}

export function refuseDuplicate({ settings }: Ledger, address: Address): void {
  const { repos, forges } = settings.current;
  const same = repos.find((repo) => locationOf({ repo, server: forges[repo.forge] }) === locationOf(address));
  const twin = same ?? repos[indexOf(settings.current, address.repo.name)];
  if (twin) throw new SkepError('refused', `Skep already has this repository, as ${twin.name}.`);
}

/** What skep.yaml need not say. An empty list stays, since it overrides the top-level one. */
function written(value: unknown, isSaid: (inner: unknown) => boolean = Boolean): unknown {
  if (!isPlainObject(value)) return value || null;
  const entries = Object.entries(value).filter(([, inner]) => isSaid(inner));
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

function writtenEntry(key: string, value: unknown): unknown {
  if (key === 'registries') return value ? null : false;
  // Here `false` and 0 override the top-level value too.
  if (key === 'review' || key === 'train') return written(value, (inner) => inner !== undefined);
  if ((key === 'hosts' || key === 'surveys') && (value as string[]).length === 0) return null;
  return key === 'title_style' && value === 'plain' ? null : written(value);
}

function writtenEntries(extras: Extras): [string, unknown][] {
  return Object.entries(extras)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, writtenEntry(key, value)]);
}

/** As skep.yaml would give them. An error names the key, since no line of the file is at fault. */
export function checkedOptions(extras: Extras): RepoSettings {
  const empty = Object.entries(extras.copy ?? {}).find(([path, source]) => !path || !source);
  if (empty)
    throw new SkepError(
      'invalid',
      'Each file to copy needs both its place on this computer and a path in the repository.',
    );
  const given = Object.fromEntries(writtenEntries(extras).filter(([, value]) => value !== null));
  const parsed = settingsSchema.safeParse({ repos: [{ name: 'any/name', ...given }] });
  if (parsed.success) return parsed.data.repos[0]!;
  const causes = parsed.error.issues.map(
    (issue) =>
      `${issue.path.slice(2).join(' ')}: ${(issue.code === 'invalid_key' ? issue.issues[0]! : issue).message}`,
  );
  throw new SkepError('invalid', causes.join('; '));
}

export function optionsOf(repo: RepoSettings): RepoOptions {
  const {
    setup = null,
    verify = null,
    workdir = null,
    merge = null,
    pull_template = null,
    coverage_badge = null,
  } = repo;
  const { copy, commit, title_style, work, hosts, registries, surveys, review, sentinel } = repo;
  const { soak, ...train } = repo.train;
  return {
    setup,
    verify,
    workdir,
    copy,
    merge,
    commit,
    title_style,
    pull_template,
    coverage_badge,
    work,
    hosts,
    registries,
    surveys,
    review,
    sentinel,
    train: soak === undefined ? train : { ...train, soak: prettyMs(soak, { secondsDecimalDigits: 3 }) },
    e2e: repo.e2e ?? null,
  };
}

export function saveRepo(ledger: Ledger, { repo, server }: Address, extras: Extras): void {
  checkedOptions(extras);
  ledger.settings.edit((document, settings) => {
    if (server && !(repo.forge in settings.forges))
      setSetting(document, ['forges', repo.forge], pick(server, ['kind', 'url', 'token_env']));
    const entry = [...Object.entries(repo), ...writtenEntries(extras)].filter(
      ([, value]) => value || value === false,
    );
    setSetting(document, ['repos', settings.repos.length], Object.fromEntries(entry));
  });
}

/** Null or empty removes a key; one that is left out stays. */
export function changeRepo(ledger: Ledger, name: string, change: Extras): void {
  checkedOptions(change);
  ledger.settings.edit((document, settings) => {
    for (const [key, value] of writtenEntries(change))
      setSetting(document, ['repos', indexOf(settings, name), key], value);
  });
}

export function removeRepo(ledger: Ledger, name: string): void {
  ledger.settings.edit((document, settings) =>
    setSetting(document, ['repos', indexOf(settings, name)], null),
  );
}
