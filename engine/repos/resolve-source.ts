import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { eq } from 'drizzle-orm';
import { expandTilde } from '../config/home.ts';
import { SkepError } from '../contract/errors.ts';
import { LOCAL_FORGE, type Settings } from '../contract/settings.ts';
import { git } from '../git/runner.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Address } from '../remotes/remotes.ts';
import { repos } from '../store/tables/repos.ts';

const SLUG = /^([\w.-]+\/[\w.-]+?)(?:\.git)?(?:\/|$)/;
const PAGE_OF_REPO = /\/(?:issues|pulls|src|commits?|releases|wiki|branches|settings)(?:\/.*)?$/;
const UNSUPPORTED_HOSTS: Record<string, string> = {
  'github.com': 'GitHub',
  'gitlab.com': 'GitLab',
  'bitbucket.org': 'Bitbucket',
};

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

function fromUrl(forges: Settings['forges'], url: URL, tokenEnv: string | undefined): Address {
  const product = UNSUPPORTED_HOSTS[url.hostname.replace(/^www\./, '')];
  if (product)
    throw new SkepError('invalid', `Skep does not work with ${product} yet. Add a clone's folder instead.`);
  const address = `${url.origin}${url.pathname}`;
  const known = Object.entries(forges).find(([, forge]) =>
    address.toLowerCase().startsWith(`${forge.url.toLowerCase()}/`),
  );
  const [, owner = '', repo = '', ...rest] = url.pathname.replace(/\/+$/, '').split('/');
  // A server may live under a path of its own, so the name is the last two parts that are not a page.
  const parts = [owner, repo, ...`/${rest.join('/')}`.replace(PAGE_OF_REPO, '').split('/').filter(Boolean)];
  const base = known?.[1].url ?? [url.origin, ...parts.slice(0, -2)].join('/');
  const name = SLUG.exec(address.slice(base.length + 1))?.[1];
  if (!name)
    throw new SkepError('invalid', 'The address should end in owner/name, as on the repository page.');
  if (known) return { repo: { name, forge: known[0] }, server: known[1] };
  if (!tokenEnv)
    throw new SkepError('invalid', `Name the environment variable that holds your token for ${url.host}.`);
  if (!/^[A-Za-z_]\w*$/.test(tokenEnv) || /^[0-9a-f]{40}$/.test(tokenEnv)) {
    throw new SkepError(
      'invalid',
      'Give the name of the variable, such as GITEA_TOKEN, not the token itself.',
    );
  }
  const forge = firstFree(
    url.hostname.replace(/[^\w.-]/g, ''),
    (one) => one in forges || one === LOCAL_FORGE,
  );
  return { repo: { name, forge }, server: { kind: 'gitea', url: base, token_env: tokenEnv } };
}

/** Works out which repository the owner means by a folder, a web address or `owner/name`. */
export async function resolveSource(
  ledger: Ledger,
  source: string,
  tokenEnv: string | undefined,
): Promise<Address> {
  const { forges } = ledger.settings.current;
  // File managers put quotes round a copied path.
  const typed = expandTilde(source.replace(/^(["'])(.*)\1$/, '$2'));
  if (isAbsolute(typed)) return fromFolder(ledger, typed);
  if (/^https?:\/\//i.test(typed) && URL.canParse(typed))
    return fromUrl(forges, new URL(typed), tokenEnv?.replace(/^\$/, ''));
  const [only, ...others] = Object.values(forges);
  if (only && others.length === 0 && SLUG.test(typed))
    return fromUrl(forges, new URL(`${only.url}/${typed}`), undefined);
  throw new SkepError('invalid', "Give a folder's full path, or the repository's web address.");
}
