import { and, eq, gt } from 'drizzle-orm';
import { GATEWAY_PRESETS, LOOPBACK } from '../contract/gateways.ts';
import { roleNames } from '../contract/roles.ts';
import { BUILT_IN_BACKENDS, type Settings } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { assignmentOf } from '../policy/assignment.ts';
import { repos } from '../store/tables/repos.ts';

function isOnLoopback(url: string): boolean {
  return LOOPBACK.test(URL.parse(url)?.hostname ?? '');
}

function isRemoteForge({ forges }: Settings, name: string): boolean {
  const forge = forges[name];
  return forge !== undefined && !isOnLoopback(forge.url);
}

function hasRemoteModel({ backends, gateways }: Settings, id: string): boolean {
  const backend = backends[id] ?? BUILT_IN_BACKENDS[id];
  if (!backend) return false;
  // A confined command reaches only the hosts that it lists.
  if (backend.kind === 'command') return backend.hosts.some((host) => !isOnLoopback(`http://${host}`));
  const gateway = backend.gateway ? gateways[backend.gateway] : undefined;
  if (gateway) return !isOnLoopback(gateway.url ?? GATEWAY_PRESETS[gateway.kind].url ?? '');
  return !Object.entries(backend.env).some(([name, value]) => name.endsWith('_URL') && isOnLoopback(value));
}

export function needsNetwork(settings: Settings): boolean {
  return settings.repos.some(
    (repo) =>
      isRemoteForge(settings, repo.forge) ||
      roleNames(settings).some((role) => hasRemoteModel(settings, assignmentOf(settings, role, repo).id)),
  );
}

/** The system's word that there is no network counts only if one is needed, and no forge has lately answered over it. */
export function isCutOff({ db, settings }: Ledger, doubtedSince: number): boolean {
  if (!needsNetwork(settings.current)) return false;
  return !db
    .select({ forge: repos.forge, problem: repos.problem })
    .from(repos)
    .where(and(eq(repos.active, true), gt(repos.syncedAt, doubtedSince)))
    .all()
    .some(({ forge, problem }) => !problem && isRemoteForge(settings.current, forge));
}
