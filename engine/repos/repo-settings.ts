import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import type { RepoSettings, Settings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { locationOf, type Address } from '../remotes/remotes.ts';

type Extras = Partial<Pick<RepoSettings, 'setup' | 'verify' | 'backend'>>;

function indexOf(settings: Settings, name: string): number {
  return settings.repos.findIndex((repo) => repo.name.toLowerCase() === name.toLowerCase());
}

export function refuseDuplicate({ settings }: Ledger, address: Address): void {
  const { repos, forges } = settings.current;
  const same = repos.find((repo) => locationOf({ repo, server: forges[repo.forge] }) === locationOf(address));
  const twin = same ?? repos[indexOf(settings.current, address.repo.name)];
  if (twin) throw new SkepError('refused', `Skep already has this repository, as ${twin.name}.`);
}

export function saveRepo(ledger: Ledger, { repo, server }: Address, extras: Extras): void {
  ledger.settings.edit((document, settings) => {
    if (server && !(repo.forge in settings.forges)) setSetting(document, ['forges', repo.forge], server);
    const entry = Object.entries({ ...repo, ...extras }).filter(([, value]) => value);
    setSetting(document, ['repos', settings.repos.length], Object.fromEntries(entry));
  });
}

/** Null or empty removes a key; one that is left out stays. */
export function changeRepo(ledger: Ledger, name: string, change: Extras): void {
  ledger.settings.edit((document, settings) => {
    for (const [key, value] of Object.entries(change)) {
      if (value !== undefined) setSetting(document, ['repos', indexOf(settings, name), key], value || null);
    }
  });
}

export function removeRepo(ledger: Ledger, name: string): void {
  ledger.settings.edit((document, settings) =>
    setSetting(document, ['repos', indexOf(settings, name)], null),
  );
}
