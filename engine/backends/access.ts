import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { expandTilde, type Home } from '../config/home.ts';
import type { Installation } from '../config/installation.ts';
import type { BackendSettings, GatewaySettings } from '../contract/settings.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { pickVariables } from '../sandbox/environment.ts';
import { realPath } from '../sandbox/programs.ts';

/** A model gateway, ready to use. */
export interface Gateway {
  name: string;
  kind: GatewaySettings['kind'];
  /** With no `/v1` and no slash at the end. */
  url: string;
  key: string | null;
}

export interface BackendContext {
  home: Home;
  installation: Installation;
  ownerEnv: () => Promise<NodeJS.ProcessEnv>;
  /** Throws a SkepError that names the remedy when its key is missing. */
  gateway: (name: string) => Promise<Gateway>;
}

const LOOPBACK = /^(?:127\.0\.0\.1|localhost):(\d+)$/i;

/** The entry of a host list that lets a run reach this address. */
export function hostOf(address: string): string {
  const url = new URL(address);
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/** What must be readable for a file to run: itself, and the npm packages or Python environment around it. */
export function filesToRun(file: string): string[] {
  const real = realPath(file);
  if (!real) return [];
  // A package's dependencies are beside it or above it, so the outermost node_modules is the unit.
  const packages = /^.*?[/\\]node_modules(?=[/\\])/.exec(real)?.[0];
  const environments = [file, real]
    .map((path) => dirname(dirname(path)))
    .filter((prefix) => existsSync(join(prefix, 'pyvenv.cfg')))
    .flatMap((prefix) => ['bin', 'lib', 'pyvenv.cfg'].map((part) => join(prefix, part)));
  return [packages ?? real, ...environments];
}

function isExistingFile(word: string): boolean {
  const real = isAbsolute(word) && realPath(word);
  return !!real && statSync(real).isFile();
}

/** The arguments of a configured command. Files are named by real path, since a link to one may be hidden. */
export function configuredArguments(settings: BackendSettings): string[] {
  return settings.command.slice(1).map((word) => {
    const path = expandTilde(word);
    return isExistingFile(path) ? realPath(path)! : word;
  });
}

export function configuredEnvironment(
  settings: BackendSettings,
  ownerEnv: NodeJS.ProcessEnv,
): Record<string, string> {
  return { ...pickVariables(ownerEnv, settings.pass_env), ...settings.env };
}

/** What the owner's settings grant, with `moreHosts`, and what `program` needs in order to start. */
export function configuredAccess(
  settings: BackendSettings,
  home: Home,
  program: string | null,
  moreHosts: string[] = [],
): Confinement {
  const files = [...(program ? [program] : []), ...configuredArguments(settings).filter(isExistingFile)];
  const listed = settings.read.flatMap((path) => realPath(resolve(home.root, expandTilde(path))) ?? []);
  const hosts = [...settings.hosts, ...moreHosts];
  return {
    read: [...files.flatMap(filesToRun), ...listed],
    write: [],
    protect: [],
    hosts: hosts.filter((host) => !LOOPBACK.test(host)),
    ports: hosts.flatMap((host) => LOOPBACK.exec(host)?.slice(1).map(Number) ?? []),
  };
}
