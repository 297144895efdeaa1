import { homedir } from 'node:os';
import { join } from 'node:path';
import { realPath } from './programs.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

const GENERAL = words('PATH LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_MESSAGES TZ USER LOGNAME');
const WINDOWS = words(`
  SystemRoot SystemDrive windir ComSpec PATHEXT OS ProgramData ProgramFiles ProgramFiles(x86) ProgramW6432
  CommonProgramFiles PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS USERNAME USERPROFILE APPDATA LOCALAPPDATA
  TEMP TMP PSModulePath`);
const PROXIES = words('HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy');
const TOOLCHAIN_CHOICES = words(`
  JAVA_HOME GOROOT DOTNET_ROOT DEVELOPER_DIR SDKROOT RUSTUP_TOOLCHAIN PYENV_VERSION RBENV_VERSION NODENV_VERSION`);

export const CERTIFICATE_VARIABLES = words(`
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO
  CARGO_HTTP_CAINFO PIP_CERT`);

/** Folders with the owner's settings or logins, which may have been moved out of the home folder. */
export const PRIVATE_FOLDER_VARIABLES = words(`
  XDG_RUNTIME_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME GNUPGHOME GH_CONFIG_DIR
  DOCKER_CONFIG CLAUDE_CONFIG_DIR CODEX_HOME`);

/** Version managers look under HOME unless told, and a run has a HOME of its own. */
export const TOOLCHAIN_HOMES = {
  RUSTUP_HOME: '.rustup',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  NODENV_ROOT: '.nodenv',
  VOLTA_HOME: '.volta',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
};

export function pickVariables(env: NodeJS.ProcessEnv, names: string[]): Record<string, string> {
  // Windows ignores case in names, but a copy of its environment does not.
  const fold = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name);
  const values = new Map(Object.entries(env).map(([name, value]) => [fold(name), value]));
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = values.get(fold(name));
      return value ? [[name, value]] : [];
    }),
  );
}

/** The part of the owner's environment that any process may have. It is an allow-list, and holds no secret. */
export function baseEnvironment(ownerEnv: NodeJS.ProcessEnv): Record<string, string> {
  // By real path, since a link in the home folder is not there inside the sandbox.
  const installed = Object.entries(TOOLCHAIN_HOMES).flatMap(([name, folder]): [string, string][] => {
    const real = realPath(ownerEnv[name] || join(ownerEnv.HOME ?? homedir(), folder));
    return real ? [[name, real]] : [];
  });
  return {
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ...Object.fromEntries(installed),
    ...pickVariables(ownerEnv, [
      ...GENERAL,
      ...CERTIFICATE_VARIABLES,
      ...TOOLCHAIN_CHOICES,
      ...(process.platform === 'win32' ? WINDOWS : []),
    ]),
    // The terminal is Skep's, whichever one Skep was started from.
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  };
}

/** For a process outside the sandbox. Inside, the sandbox's own proxy stands in front of these. */
export function proxyEnvironment(ownerEnv: NodeJS.ProcessEnv): Record<string, string> {
  return pickVariables(ownerEnv, PROXIES);
}

/** What the sandbox itself must know of the owner's environment. */
export function sandboxSurroundings(ownerEnv: NodeJS.ProcessEnv): Record<string, string> {
  return {
    ...baseEnvironment(ownerEnv),
    ...pickVariables(ownerEnv, ['HOME', ...PROXIES, ...PRIVATE_FOLDER_VARIABLES]),
  };
}
