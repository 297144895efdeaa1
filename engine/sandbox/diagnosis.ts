import { readFileSync } from 'node:fs';
import type { SandboxStatus } from './confinement.ts';
import { findProgram } from './programs.ts';

export type Unavailable = Extract<SandboxStatus, { available: false }>;

const TURN_OFF = 'set `confinement: off` in skep.yaml, which gives agents all of your own access';
const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep', bash: 'bash' };
const INSTALLERS = {
  'apt-get': 'apt-get install -y',
  dnf: 'dnf install -y',
  pacman: 'pacman -S --needed',
  zypper: 'zypper install -y',
  apk: 'apk add',
};

function asRoot(command: string): string {
  return process.getuid?.() === 0 ? command : `sudo ${command}`;
}

function kernelSetting(name: string): string | null {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll('.', '/')}`, 'utf8').trim();
  } catch {
    return null;
  }
}

async function absentFrom(path: string | undefined, programs: string[]): Promise<string[]> {
  const found = await Promise.all(programs.map((program) => findProgram(program, path, '/')));
  return programs.filter((_, index) => !found[index]);
}

/** What rules the sandbox out before it is tried. */
export async function missingRequirement(path: string | undefined): Promise<Unavailable | null> {
  if (process.platform === 'darwin') return null;
  if (process.platform !== 'linux') {
    return {
      available: false,
      cause: 'Skep can confine agents only on macOS and Linux.',
      remedy: `Run Skep in WSL 2, or ${TURN_OFF}.`,
      command: null,
    };
  }
  const absent = await absentFrom(path, Object.keys(PACKAGES));
  const names = Object.entries(PACKAGES).flatMap(([program, name]) => (absent.includes(program) ? name : []));
  if (names.length === 0) return null;
  const absentInstallers = await absentFrom('/usr/bin:/bin:/sbin', Object.keys(INSTALLERS));
  const install = Object.entries(INSTALLERS).find(([program]) => !absentInstallers.includes(program))?.[1];
  return {
    available: false,
    cause: `The sandbox needs ${new Intl.ListFormat('en').format(names)}, which Skep cannot find.`,
    remedy: `Install ${names.length > 1 ? 'them' : 'it'}, or ${TURN_OFF}.`,
    command: install ? asRoot(`${install} ${names.join(' ')}`) : null,
  };
}

/** Why a trial of the sandbox failed with this message. */
export function explainFailure(message: string, setting = kernelSetting): Unavailable {
  const blocks = [
    ['kernel.apparmor_restrict_unprivileged_userns', '1', '0', 'AppArmor'],
    ['kernel.unprivileged_userns_clone', '0', '1', 'The kernel'],
    ['user.max_user_namespaces', '0', '15000', 'The kernel'],
  ] as const;
  const isAboutNamespaces = /namespace|uid.map|not permitted|permission denied/i.test(message);
  const block = isAboutNamespaces && blocks.find(([name, blocking]) => setting(name) === blocking);
  if (!block) {
    return {
      available: false,
      cause: `The sandbox did not start: ${message.trim()}`,
      remedy: `In a container, allow user namespaces. Otherwise fix that cause, or ${TURN_OFF}.`,
      command: null,
    };
  }
  const [name, , allowing, culprit] = block;
  return {
    available: false,
    cause: `${culprit} does not let programs make user namespaces, which the sandbox needs.`,
    remedy: `Allow them with this command (put the setting in /etc/sysctl.d to keep it), or ${TURN_OFF}.`,
    command: asRoot(`sysctl -w ${name}=${allowing}`),
  };
}
