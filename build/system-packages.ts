import which from 'which';
import { messageOf } from '../engine/contract/errors.ts';
import { IS_CI, outputOf, run } from './commands.ts';

/** Debian's package names, each with a file that shows it is there, on any distribution. */
export type Packages = Record<string, { program: string } | { library: string } | { font: true }>;

export const ELECTRON_LIBRARIES: Packages = {
  'libgtk-3-0': { library: 'libgtk-3.so.0' },
  libnss3: { library: 'libnss3.so' },
  libasound2: { library: 'libasound.so.2' },
  libgbm1: { library: 'libgbm.so.1' },
  libudev1: { library: 'libudev.so.1' },
};
export const DESKTOP_EXTRAS: Packages = {
  libnotify4: { library: 'libnotify.so.4' },
  'fonts-dejavu-core': { font: true },
};
export const SANDBOX: Packages = {
  bubblewrap: { program: 'bwrap' },
  socat: { program: 'socat' },
  ripgrep: { program: 'rg' },
};
export const VIRTUAL_DESKTOP: Packages = {
  xvfb: { program: 'xvfb-run' },
  xauth: { program: 'xauth' },
  dbus: { program: 'dbus-run-session' },
};
/** Without one of these, the tests that need it skip. */
export const TEST_EXTRAS: Packages = {
  dunst: { program: 'dunst' },
  pulseaudio: { program: 'pulseaudio' },
  'pulseaudio-utils': { program: 'parec' },
  'gnome-keyring': { program: 'gnome-keyring-daemon' },
  'libsecret-1-0': { library: 'libsecret-1.so.0' },
  zsh: { program: 'zsh' },
  fish: { program: 'fish' },
  'python3-pip': { program: 'pip3' },
};

function missingOf(packages: Packages): string[] {
  const libraries = outputOf('/sbin/ldconfig', ['-p']);
  const isPresent = (sign: Packages[string]): boolean => {
    if ('program' in sign) return which.sync(sign.program, { nothrow: true }) !== null;
    // With no loader cache there is no telling, and Electron will name what it lacks.
    if ('library' in sign) return libraries?.includes(`\t${sign.library} `) ?? true;
    return Boolean(outputOf('fc-list', []));
  };
  return Object.keys(packages).filter((name) => !isPresent(packages[name]!));
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries. */
function localName(name: string): string {
  return name.startsWith('lib') && outputOf('apt-cache', ['show', `${name}t64`]) ? `${name}t64` : name;
}

async function install(names: string[]): Promise<void> {
  console.log(`Installing ${names.join(', ')}…`);
  const apt = (...args: string[]): Promise<void> => {
    const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
    return process.getuid?.() === 0
      ? run('env', [...command, ...args])
      : run('sudo', ['--non-interactive', 'env', ...command, ...args]);
  };
  // One unreachable source fails the update, though the lists that matter may be fine.
  await apt('update').catch((error: unknown) => console.warn(messageOf(error)));
  await apt('install', '--yes', '--no-install-recommends', ...names.map(localName));
}

/**
 * Installs what is missing when root or in CI, and otherwise names it all in one command.
 * A task can go on without the `wanted` packages, but not without the `required` ones.
 */
export async function ensureSystemPackages(required: Packages, wanted: Packages = {}): Promise<void> {
  if (process.platform !== 'linux') return;
  const all = { ...required, ...wanted };
  let missing = missingOf(all);
  if (missing.length > 0 && (process.getuid?.() === 0 || IS_CI) && which.sync('apt-get', { nothrow: true })) {
    await install(missing).catch((error: unknown) => console.warn(messageOf(error)));
    missing = missingOf(all);
  }
  if (missing.length === 0) return;
  const advice =
    'Some system packages are missing. On Debian or Ubuntu, run:\n\n' +
    `  sudo apt-get install ${missing.map(localName).join(' ')}\n`;
  if (missing.some((name) => name in required)) throw new Error(advice);
  console.warn(advice);
}
