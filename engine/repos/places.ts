import { SkepError } from '../contract/errors.ts';
import { GITHUB_URL, type ForgeSettings } from '../contract/settings.ts';

type Forges = Record<string, Pick<ForgeSettings, 'kind' | 'url'>>;

/** A repository on a server, in the owner's spelling. */
export interface Place {
  /** Its key in the settings, if it is there. */
  forge: string | null;
  kind?: ForgeSettings['kind'];
  url: string;
  name: string;
}

const NAME = /^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/;
const PAGE =
  /^(actions|activity|archive|blame|blob|branches|commits?|compare|discussions|issues|labels|milestones?|projects|pulls?|raw|releases|security|settings|src|tags|tree|wiki)$/;
const CLONE_COMMAND = /^(?:\$\s*)?(gh\s+repo|git)\s+clone\s+(.+)$/is;
const UNSUPPORTED_HOSTS = new Map([
  ['gitlab.com', 'GitLab'],
  ['bitbucket.org', 'Bitbucket'],
]);

/** File managers put quotes round a copied path, and mail puts angle brackets round an address. */
export function unquoted(text: string): string {
  return text
    .trim()
    .replace(/^(?:"(.*)"|'(.*)'|`(.*)`|<(.*)>)$/s, '$1$2$3$4')
    .trim();
}

// What was typed is never repeated, since an address can hold a token.
function notUnderstood(): SkepError {
  return new SkepError('invalid', "Give a folder's full path, the repository's address, or its owner/name.");
}

function nameFrom([owner, repo]: string[]): string {
  const name = `${owner}/${repo?.replace(/\.git$/i, '') ?? ''}`;
  if (NAME.test(name)) return name;
  throw notUnderstood();
}

function segments(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function plainHost(host: string): string {
  return host.toLowerCase().replace(/^(www|ssh)\.(?=github\.com\b)/, '');
}

function unknownServer(origin: string, parts: string[]): Place {
  const host = plainHost(new URL(origin).hostname);
  const product = UNSUPPORTED_HOSTS.get(host.replace(/^www\./, ''));
  if (product)
    throw new SkepError('invalid', `Skep does not work with ${product} yet. Add a clone's folder instead.`);
  if (host === 'github.com') return { forge: null, kind: 'github', url: GITHUB_URL, name: nameFrom(parts) };
  // A server may live under a path of its own, so the name is the last two parts before any page.
  const page = parts.findIndex((part, index) => index >= 2 && PAGE.test(part));
  const start = Math.max(0, (page < 0 ? parts.length : page) - 2);
  return {
    forge: null,
    url: [origin, ...parts.slice(0, start)].join('/'),
    name: nameFrom(parts.slice(start)),
  };
}

function fromAddress(address: string, forges: Forges): Place[] {
  const url = URL.parse(address);
  if (!url?.hostname || !/^(https?|ssh|git):$/.test(url.protocol)) throw notUnderstood();
  const parts = segments(url.pathname);
  const web = url.protocol.startsWith('http');
  const known = Object.entries(forges).flatMap(([forge, { kind, url: base }]) => {
    const server = new URL(base);
    // SSH has a port of its own, and knows nothing of the path that the web pages live under.
    const part = web ? 'host' : 'hostname';
    if (plainHost(server[part]) !== plainHost(url[part])) return [];
    const prefix = web ? segments(server.pathname) : [];
    if (!prefix.every((one, index) => one.toLowerCase() === parts[index]?.toLowerCase())) return [];
    return { forge, kind, url: base, depth: prefix.length };
  });
  if (known.length === 0) return [unknownServer(web ? url.origin : `https://${url.hostname}`, parts)];
  const deepest = Math.max(...known.map(({ depth }) => depth));
  const name = nameFrom(web ? parts.slice(deepest) : parts.slice(-2));
  return known
    .filter(({ depth }) => depth === deepest)
    .map(({ forge, kind, url }) => ({ forge, kind, url, name }));
}

function fromSlug(slug: string, forges: Forges, onlyGitHub: boolean): Place[] {
  const name = nameFrom(segments(slug.replace(/[#?].*/s, '')));
  const known = Object.entries(forges)
    .filter(([, { kind }]) => kind === 'github' || !onlyGitHub)
    .map(([forge, { kind, url }]) => ({ forge, kind, url, name }));
  return known.length > 0 ? known : [{ forge: null, kind: 'github', url: GITHUB_URL, name }];
}

function candidates(source: string, forges: Forges): Place[] {
  const [, program, words] = CLONE_COMMAND.exec(unquoted(source)) ?? [];
  const typed = unquoted(words?.split(/\s+/).find((word) => /^[^-].*[/:]/.test(word)) ?? source).replace(
    /^git\+/i,
    '',
  );
  if (/\s/.test(typed)) throw notUnderstood();
  if (/^[a-z]+:\/\//i.test(typed)) return fromAddress(typed, forges);
  // `host:3000/owner/name` has a port, while `git@host:3000/name` has an owner named 3000.
  const [, host, path] = /^([^/]+@[^/:]+|[^/:@]+(?=:(?!\d+\/.+\/.))):(.+)$/.exec(typed) ?? [];
  if (host) return fromAddress(`ssh://${host}/${path}`, forges);
  const [first = '', ...rest] = segments(typed);
  const isHost =
    /\w[.:]\w|^localhost$/i.test(first) ||
    Object.values(forges).some(({ url }) => new URL(url).host === first.toLowerCase());
  if (isHost && rest.length >= 2) return fromAddress(`https://${typed}`, forges);
  if (isHost && /^(www\.)?github\.com$/i.test(first)) throw notUnderstood();
  return fromSlug(typed, forges, /^gh/i.test(program ?? ''));
}

/** Reads a repository as people type or paste it. A bare name may be on any of their servers. */
export function placesOf(source: string, forges: Forges): [Place, ...Place[]] {
  const places = candidates(source, forges);
  const distinct = places.filter(
    ({ url }, index) => places.findIndex((other) => other.url === url) === index,
  );
  return distinct as [Place, ...Place[]];
}
