import type { AuditFilter } from '#contract/audit.ts';
import type { Actor } from '#contract/intents.ts';
import { GLANCE_HOURS } from '#contract/audit-words.ts';
import { useNavigation } from '../../shell/navigation.ts';

/** The filter in use, without its empty parts, so that two that mean the same are equal. */
export function currentFilter(): AuditFilter {
  const { query, actor, repo, sensitive, hours, until } = useNavigation().query;
  return {
    ...(query?.trim() && { query: query.trim() }),
    ...(actor && { actor: actor as Actor }),
    ...(repo && { repo }),
    ...(sensitive && { sensitive: true }),
    ...(hours && { hours: Number(hours) }),
    ...(until && { until }),
  };
}

export function narrows(): boolean {
  return Object.keys(currentFilter()).length > 0;
}

export function showSearch(filter: AuditFilter): void {
  const given = Object.entries(filter).flatMap(([key, value]) =>
    value ? [[key, String(value)] as const] : [],
  );
  useNavigation().go('audit', Object.fromEntries(given));
}

export function showRecentSensitive(): void {
  showSearch({ sensitive: true, hours: GLANCE_HOURS });
}
