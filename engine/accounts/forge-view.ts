import { eq } from 'drizzle-orm';
import type { ForgeRow } from '../contract/accounts.ts';
import type { ForgeSettings } from '../contract/settings.ts';
import { storedKindOf } from '../credentials/vault.ts';
import type { ForgeFailure } from '../forge/forge.ts';
import type { Services } from '../services/services.ts';
import { quotas, secrets } from '../store/tables/forge-state.ts';
import { repos } from '../store/tables/repos.ts';
import type { ViewSources } from '../views/subject.ts';

/** A problem that one repository has alone is not the forge's. */
function troubleOf(failures: (string | null)[]): ForgeRow['trouble'] {
  const all = (kind: ForgeFailure): boolean => failures.length > 0 && failures.every((one) => one === kind);
  if (all('unreachable')) return 'offline';
  return all('unauthorized') ? 'sign-in' : null;
}

/** Reads no secret, so showing it never wakes the keychain. */
function forgeRow({ ledger: { db }, credentials }: Services, id: string, settings: ForgeSettings): ForgeRow {
  const { kind, url, token_env } = settings;
  const allowances = db.select().from(quotas).where(eq(quotas.forge, id)).orderBy(quotas.resource).all();
  const failures = db
    .select({ active: repos.active, failure: repos.failure })
    .from(repos)
    .where(eq(repos.forge, id))
    .all()
    .flatMap(({ active, failure }) => (active ? [failure] : []));
  const stored = storedKindOf(settings);
  const signedIn = stored === null || credentials.vault.has(url, stored);
  return {
    id,
    kind,
    url,
    method: token_env ? 'variable' : settings.auth,
    variable: token_env ?? (settings.auth === 'app' ? settings.app_key_env : null) ?? null,
    signedIn,
    trouble: !signedIn && failures.length > 0 ? 'sign-in' : troubleOf(failures),
    repos: failures.length,
    quotas: allowances.map(({ resource, limit, remaining, resetAt }) => ({
      resource,
      limit,
      remaining,
      resetAt,
    })),
    blockedUntil: Math.max(0, ...allowances.map(({ blockedUntil }) => blockedUntil ?? 0)) || null,
  };
}

export function forgeView(services: Services): Pick<ViewSources, 'forges'> {
  return {
    forges: {
      tables: [quotas, secrets, repos],
      read: () => ({
        rows: Object.entries(services.ledger.settings.current.forges).map(([id, settings]) =>
          forgeRow(services, id, settings),
        ),
        meta: null,
      }),
    },
  };
}
