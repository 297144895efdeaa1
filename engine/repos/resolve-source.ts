import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eq } from 'drizzle-orm';
import { expandTilde } from '../config/home.ts';
import { parseInput } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import type { SourceChoice } from '../contract/repos.ts';
import { LOCAL_FORGE, settingsSchema, type ForgeSettings, type Settings } from '../contract/settings.ts';
import { git, ownerSettings } from '../git/runner.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Address } from '../remotes/remotes.ts';
import type { Services } from '../services/services.ts';
import { repos } from '../store/tables/repos.ts';
import { placesOf, unquoted, type Place } from './places.ts';

export interface Source {
  source: string;
  tokenEnv?: string;
  kind?: ForgeSettings['kind'];
}

function firstFree(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix += 1) name = `${wanted}-${suffix}`;
  return name;
}

/** A folder that was added before gets its old name back, and with it its issues. */
export function localAddress({ db, settings }: Ledger, path: string, wanted: string): Address {
  const known = db.select().from(repos).where(eq(repos.forge, LOCAL_FORGE)).all();
  const taken = [...known, ...settings.current.repos].map(({ name }) => name.toLowerCase());
  const name =
    known.find(({ location }) => location === path)?.name ??
    firstFree(wanted, (one) => taken.includes(one.toLowerCase()));
  return { repo: { name, forge: LOCAL_FORGE, path }, server: undefined };
}

async function fromFolder(ledger: Ledger, folder: string): Promise<Address> {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new SkepError('not-found', `There is no folder at ${folder}.`);
  const top = await git(folder, ['rev-parse', '--show-toplevel'], { expect: [0, 128] });
  // A bare repository has no top level; the forge says so if it is no repository at all.
  const path = realpathSync(top.code === 0 ? top.stdout.replace(/\n$/, '') : folder);
  const plain = basename(path, '.git')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[.-]+|-+$/g, '');
  return localAddress(ledger, path, `local/${plain || 'repository'}`);
}

function folderIn(source: string): string | null {
  const typed = unquoted(source);
  const path = expandTilde(/^file:\/\/\//i.test(typed) ? fileURLToPath(typed) : typed);
  return isAbsolute(path) ? path : null;
}

function onServer(forges: Settings['forges'], place: Place, { tokenEnv, kind }: Source): Address {
  const { name, url } = place;
  if (place.forge) return { repo: { name, forge: place.forge }, server: forges[place.forge] };
  const variable = tokenEnv?.replace(/^\$/, '');
  if (!variable) {
    throw new SkepError(
      'invalid',
      `Skep is not signed in to ${url}. Sign in first, or give tokenEnv: the name of the environment variable that holds your token.`,
    );
  }
  if (!/^[A-Za-z_]\w*$/.test(variable) || /^([0-9a-f]{40}$|gh[pousr]_|github_pat_)/.test(variable))
    throw new SkepError(
      'invalid',
      'Give the name of the variable, such as GITHUB_TOKEN, not the token itself.',
    );
  const forge = firstFree(
    new URL(url).hostname.replace(/[^\w.-]/g, ''),
    (one) => one in forges || one === LOCAL_FORGE,
  );
  const entry = { kind: place.kind ?? kind ?? 'gitea', url, token_env: variable };
  return { repo: { name, forge }, server: parseInput(settingsSchema, { forges: { entry } }).forges.entry };
}

/** Works out which repository the owner means, and spells it as its forge does. */
export async function resolveSource({ ledger, remotes }: Services, given: Source): Promise<Address> {
  const folder = folderIn(given.source);
  if (folder) return fromFolder(ledger, folder);
  const { forges } = ledger.settings.current;
  const [place, ...others] = placesOf(given.source, forges);
  if (others.length > 0)
    throw new SkepError(
      'invalid',
      `${place.name} could be on more than one of your servers. Give its web address.`,
    );
  const address = onServer(forges, place, given);
  const { name } = await remotes.connect(address).forge.describe();
  return { ...address, repo: { ...address.repo, name: name ?? place.name } };
}

/** Where a folder's remote is, if that looks like a forge. Nothing is asked of it. */
async function remotePlace(
  folder: string,
  remote: string,
  forges: Settings['forges'],
): Promise<Place | null> {
  const key = `remote.${remote}.url`;
  const url = (await ownerSettings(/^remote\..+\.url$/, folder))[key]?.[0];
  if (!url?.includes(':') || folderIn(url)) return null;
  try {
    return placesOf(url, forges)[0];
  } catch (error) {
    if (error instanceof SkepError) return null;
    throw error;
  }
}

async function choiceOf(
  { ledger, credentials }: Services,
  place: Place,
  forkOf: string | null,
): Promise<SourceChoice> {
  const { forge, name, url, kind } = place;
  const server = forge ? ledger.settings.current.forges[forge] : undefined;
  // Signing in mends neither a variable nor an App that is not installed there; their own errors say what does.
  const signedIn =
    server &&
    (server.token_env ??
      (server.auth === 'app' ||
        (await credentials
          .of(server)
          .token(name)
          .catch(() => null))));
  return { source: `${url}/${name}`, local: false, signIn: signedIn ? null : { kind, url }, forkOf };
}

/** More than one for a folder whose origin is on a forge, or a name that several servers may have. */
export async function sourceChoices(services: Services, source: string): Promise<SourceChoice[]> {
  const { forges } = services.ledger.settings.current;
  const folder = folderIn(source);
  if (!folder) return Promise.all(placesOf(source, forges).map((place) => choiceOf(services, place, null)));
  const path = (await fromFolder(services.ledger, folder)).repo.path!;
  const [origin, upstream] = await Promise.all(
    ['origin', 'upstream'].map((remote) => remotePlace(path, remote, forges)),
  );
  const local = { source: path, local: true, signIn: null, forkOf: null };
  const forkOf = upstream && upstream.name !== origin?.name ? upstream.name : null;
  return origin ? [await choiceOf(services, origin, forkOf), local] : [local];
}
