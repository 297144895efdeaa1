import type { ServerChoice, ServerKind } from '../contract/accounts.ts';
import { SkepError } from '../contract/errors.ts';
import { GITHUB_URL, LOCAL_FORGE, type Settings } from '../contract/settings.ts';

/** A server, and its key in the settings if it has one. */
export interface Target {
  kind: ServerKind;
  url: string;
  forge: string | null;
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i;

/** A server's address from what people type or paste. No error quotes it, since it may hold a password. */
export function serverAddress(kind: ServerKind, typed: string): string {
  const text = typed.trim().replace(/^(ssh:\/\/)?git@([\w.-]+)[:/].*$/i, '$2');
  if (text === '' && kind === 'github') return GITHUB_URL;
  const url = URL.parse(text.includes('://') ? text : `${LOOPBACK.test(text) ? 'http' : 'https'}://${text}`);
  // No host has an underscore, and GitHub's tokens do.
  if (!url || !/^https?:$/.test(url.protocol) || !/^([a-z\d.-]+|\[.+\])$/.test(url.hostname))
    throw new SkepError('invalid', "Give the server's address, such as git.example.com.");
  if (url.username || url.password)
    throw new SkepError('invalid', 'Leave the user name and password out of the address.');
  // Only Gitea can live below a path.
  if (kind === 'gitea')
    return url.origin + url.pathname.replace(/(\/(api\/v1|user\/(settings|login))(\/.*)?|\/*)$/, '');
  const cloud = /^(?:www\.|api\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(url.host)?.[1];
  return cloud ? `https://${cloud}` : url.origin;
}

export function findTarget({ forges }: Settings, choice: ServerChoice): Target {
  const { kind } = choice;
  const url = serverAddress(kind, choice.url);
  const keys = Object.keys(forges).filter(
    (key) => forges[key]!.kind === kind && serverAddress(kind, forges[key]!.url) === url,
  );
  const forge = keys.find((key) => key === choice.forge) ?? keys[0] ?? null;
  return { kind, forge, url: forge === null ? url : forges[forge]!.url };
}

export function freeKey({ forges }: Settings, { kind, url }: Target): string {
  const { hostname } = new URL(url);
  const name = url === GITHUB_URL || !/^[a-z]/.test(hostname) ? kind : hostname;
  // Keys become folders, and some disks ignore case.
  const taken = [...Object.keys(forges), LOCAL_FORGE].map((key) => key.toLowerCase());
  let key = name;
  for (let copy = 2; taken.includes(key); copy += 1) key = `${name}-${copy}`;
  return key;
}
