import type { RepoSettings, Role, Settings } from '../contract/settings.ts';

export interface Assignment {
  id: string;
  model: string | null;
  effort: string | null;
}

/** Which backend and model do a role's work. `chosen` is a backend that was picked for one run. */
export function assignmentOf(
  settings: Settings,
  role: Role,
  repo?: RepoSettings,
  chosen?: string,
): Assignment {
  const { defaults = {}, [role]: own = {} } = settings.agents;
  const usual = defaults.backend ?? 'claude';
  const id = chosen ?? repo?.backend ?? own.backend ?? usual;
  // A model's name means nothing to a backend other than the one that it was set beside.
  const fitting = [own, defaults].filter(({ backend }) => (backend ?? usual) === id);
  const backend = settings.backends[id];
  const backendModel = backend && 'model' in backend ? backend.model : undefined;
  return {
    id,
    model: fitting.find(({ model }) => model)?.model ?? backendModel ?? null,
    effort: fitting.find(({ effort }) => effort)?.effort ?? null,
  };
}

/** The backends to turn to, in order, when one is at its limit. */
export function fallbacksOf({ agents }: Settings, role: Role): string[] {
  return agents[role]?.fallback ?? agents.defaults?.fallback ?? [];
}
