import { homedir, userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import {
  CERTIFICATE_VARIABLES,
  pickVariables,
  PRIVATE_FOLDER_VARIABLES,
  TOOLCHAIN_HOMES,
} from './environment.ts';
import { isWithin, pathFolders, realPath } from './programs.ts';

const PRIVATE_SYSTEM_FOLDERS = ['/run/user', '/run/secrets', '/run/credentials', '/mnt/c/Users'];

/** Under the home folder. Where a tool keeps logins beside its programs, only the programs are named. */
const TOOLCHAINS = [
  '.tool-versions',
  '.local/bin',
  '.cargo/bin',
  '.bun/bin',
  '.bun/install/global',
  '.deno/bin',
  '.sdkman/candidates',
  '.ghcup',
  '.opam',
  '.local/pipx/venvs',
  '.local/share/pipx/venvs',
  '.local/share/uv/python',
  '.local/share/uv/tools',
  '.local/share/pnpm',
  'Library/pnpm',
];
const PROGRAM_FOLDER = /^(s?bin|shims|condabin)$/;
/** What the programs in a prefix's `bin` need beside it. Not `etc` or `share`, which can hold tokens. */
const PREFIX_PARTS = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];
/** Homebrew's `bin` holds only links into these. */
const HOMEBREW_PARTS = ['Cellar', 'opt', 'Frameworks', 'etc/ca-certificates', 'etc/openssl@3/cert.pem'];

export interface Visibility {
  hidden: string[];
  /** Inside the hidden folders, and readable all the same. */
  shown: string[];
}

function accountHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    // A container's user may have no account.
    return [];
  }
}

function realPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => realPath(path) ?? []))];
}

/** Covers nvm, fnm, conda, npm prefixes and the like without knowing each one's layout. */
function toolchainsOnPath(env: NodeJS.ProcessEnv, hidden: string[]): string[] {
  return realPaths(pathFolders(env.PATH))
    .filter((folder) => PROGRAM_FOLDER.test(basename(folder)))
    .flatMap((folder) => {
      const prefix = dirname(folder);
      const parts = [...PREFIX_PARTS, ...(realPath(join(prefix, 'Cellar')) ? HOMEBREW_PARTS : [])];
      return hidden.includes(prefix) ? folder : [folder, ...parts.map((part) => join(prefix, part))];
    });
}

/** What every confined process can and cannot see, before its own lists. `env` is the owner's. */
export function baseVisibility(env: NodeJS.ProcessEnv, skepHome: string, programFiles: string[]): Visibility {
  const home = env.HOME ?? homedir();
  const valuesOf = (names: string[]): string[] => Object.values(pickVariables(env, names));
  const hidden = realPaths([
    home,
    ...accountHome(),
    skepHome,
    ...valuesOf(PRIVATE_FOLDER_VARIABLES),
    ...PRIVATE_SYSTEM_FOLDERS,
    `/tmp/claude-${process.getuid?.()}`,
    `/tmp/krb5cc_${process.getuid?.()}`,
  ]).filter((folder) => folder !== '/');
  const toolchains = realPaths([
    ...TOOLCHAINS.map((folder) => join(home, folder)),
    ...valuesOf([
      ...Object.keys(TOOLCHAIN_HOMES),
      ...CERTIFICATE_VARIABLES,
      'JAVA_HOME',
      'GOROOT',
      'DOTNET_ROOT',
    ]),
    ...toolchainsOnPath(env, hidden),
  ]).filter((path) => !isWithin(skepHome, path));
  const shown = [...toolchains, ...realPaths(programFiles)].filter(
    // A program that sits directly in the home folder must not bring the whole folder with it.
    (path) =>
      hidden.some((folder) => isWithin(folder, path)) && !hidden.some((folder) => isWithin(path, folder)),
  );
  return { hidden, shown };
}

/** A link in a hidden folder is not there inside the sandbox, so what it leads to is named instead. */
export function visibleName(path: string, { hidden, shown }: Visibility): string {
  const folder = realPath(dirname(path));
  const name = folder && join(folder, basename(path));
  const real = realPath(path);
  if (!name || !real || real === path) return path;
  const isHidden =
    hidden.some((parent) => isWithin(parent, name)) && !shown.some((parent) => isWithin(parent, folder));
  return isHidden ? real : name;
}
