import { testGateway } from '../backends/gateway-test.ts';
import type { HealthCheck } from '../contract/shared.ts';
import { messageOf } from '../contract/errors.ts';
import type { ForgeSettings, RepoSettings } from '../contract/settings.ts';
import { gitVersion } from '../git/runner.ts';
import { holdOf } from '../ledger/backend-holds.ts';
import type { Services } from '../services/services.ts';

type Finding = Pick<HealthCheck, 'state' | 'detail'> & Partial<Pick<HealthCheck, 'remedy' | 'command'>>;

const INSTALL_GIT: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'xcode-select --install',
  linux: 'sudo apt-get install git',
  win32: 'winget install Git.Git',
};

async function checkGit(): Promise<Finding> {
  try {
    return { state: 'ok', detail: `Version ${await gitVersion()}.` };
  } catch (error) {
    return {
      state: 'failed',
      detail: messageOf(error),
      remedy: 'Install git.',
      command: INSTALL_GIT[process.platform],
    };
  }
}

async function checkSandbox({ ledger, processes }: Services): Promise<Finding> {
  if (ledger.settings.current.confinement === 'off') {
    const detail = 'Confinement is off, so agents can read and change whatever you can.';
    return { state: 'warning', detail, remedy: 'Turn confinement on in the settings file.' };
  }
  const status = await processes.sandboxStatus();
  if (status.available) return { state: 'ok', detail: 'Agents and their commands run confined.' };
  return { state: 'failed', detail: status.cause, remedy: status.remedy, command: status.command };
}

function checkSettings({ ledger: { settings } }: Services): Finding {
  return settings.problem
    ? { state: 'failed', detail: settings.problem, remedy: `Mend ${settings.path}.` }
    : { state: 'ok', detail: settings.path };
}

async function checkAgent({ backends, ledger }: Services, id: string, version: boolean): Promise<Finding> {
  const { state, detail, installCommand } = await backends.get(id).status({ version });
  const where = 'under Agents, in CLIs and gateways';
  if (state === 'missing') {
    const other = (await backends.statuses({ version: false })).find((one) => one.state !== 'missing');
    const instead = other ? `use ${other.label}, which you have,` : 'choose another backend';
    return {
      state: 'warning',
      detail,
      remedy: `Install it, or ${instead} ${where}.`,
      command: installCommand,
    };
  }
  if (state === 'signed-out')
    return { state: 'warning', detail, remedy: `Sign in or give it a key ${where}.` };
  const hold = holdOf(ledger, id);
  if (!hold) return { state: 'ok', detail };
  const reset = hold.until ? ` until ${new Date(hold.until).toLocaleString()}` : '';
  return hold.cause === 'limit'
    ? {
        state: 'warning',
        detail: `It is at its usage limit${reset}.`,
        remedy: 'Its runs wait, then carry on.',
      }
    : { state: 'warning', detail: 'Its sign-in or key was refused.', remedy: `Renew it ${where}.` };
}

async function checkGateway({ gateways }: Services, name: string): Promise<Finding> {
  const { outcome, detail } = await testGateway(await gateways.resolve(name));
  return { state: outcome === 'ok' ? 'ok' : 'failed', detail };
}

async function checkForge({ remotes }: Services, key: string, settings: ForgeSettings): Promise<Finding> {
  const { login, missing } = await remotes.server(key, settings).account();
  if (missing.length === 0) return { state: 'ok', detail: `Signed in as ${login}.` };
  return {
    state: missing.every(({ optional }) => optional) ? 'warning' : 'failed',
    detail: `Signed in as ${login}, without ${missing.map(({ permission }) => permission).join(', ')}.`,
    remedy: [...new Set(missing.map(({ remedy }) => remedy))].join(' '),
  };
}

async function checkRepo({ ledger, remotes }: Services, repo: RepoSettings): Promise<Finding> {
  const { forge } = remotes.connect({ repo, server: ledger.settings.current.forges[repo.forge] });
  const { canPush, viewer, defaultBranch } = await forge.describe();
  if (!canPush)
    return {
      state: 'failed',
      detail: `${viewer} may read it but not push.`,
      remedy: 'Use a token with write access.',
    };
  if (repo.verify)
    return { state: 'ok', detail: `Changes to ${defaultBranch} are verified with: ${repo.verify}` };
  return {
    state: 'warning',
    detail: 'It has no verify command, so changes go unverified.',
    remedy: 'Add one in Projects.',
  };
}

export function runChecks(services: Services, scope: { repos: boolean }): Promise<HealthCheck[]> {
  const { backends, ledger } = services;
  const { repos, forges } = ledger.settings.current;
  const inUse = backends.inUse();
  const gatewaysInUse = Object.entries(ledger.settings.current.backends).flatMap(([id, backend]) =>
    scope.repos && inUse.includes(id) && backend.kind !== 'command' ? (backend.gateway ?? []) : [],
  );
  const check = async (
    id: string,
    label: string,
    find: () => Finding | Promise<Finding>,
  ): Promise<HealthCheck> => {
    const finding = await Promise.try(find).catch((error: unknown): Finding => ({
      state: 'failed',
      detail: messageOf(error),
    }));
    return { id, label, ...finding, remedy: finding.remedy ?? null, command: finding.command ?? null };
  };
  return Promise.all([
    check('settings', 'Settings', () => checkSettings(services)),
    check('git', 'Git', checkGit),
    check('sandbox', 'Sandbox', () => checkSandbox(services)),
    ...inUse.map((id) =>
      check(`backend:${id}`, backends.labelOf(id), () => checkAgent(services, id, scope.repos)),
    ),
    ...[...new Set(gatewaysInUse)].map((name) =>
      check(`gateway:${name}`, `Gateway ${name}`, () => checkGateway(services, name)),
    ),
    ...Object.entries(scope.repos ? forges : {}).map(([key, settings]) =>
      check(`forge:${key}`, new URL(settings.url).host, () => checkForge(services, key, settings)),
    ),
    ...(scope.repos ? repos : []).map((repo) =>
      check(`repo:${repo.name}`, repo.name, () => checkRepo(services, repo)),
    ),
  ]);
}
