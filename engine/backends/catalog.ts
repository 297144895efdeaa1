import type { SettingsFile } from '../config/settings-file.ts';
import type { BackendStatus } from '../contract/app.ts';
import { SkepError } from '../contract/errors.ts';
import {
  BUILT_IN_BACKENDS,
  PRACTICE_BACKEND,
  type BackendSettings,
  type RepoSettings,
  type Role,
} from '../contract/settings.ts';
import type { BackendContext } from './access.ts';
import type { Backend } from './backend.ts';
import { createBackend, createPracticeBackend } from './index.ts';

/** The backends that the settings name, and which of them takes which work. */
export class BackendCatalog {
  readonly #settings: SettingsFile;
  readonly #context: BackendContext;
  readonly #made = new WeakMap<BackendSettings, Backend>();

  constructor(settings: SettingsFile, context: BackendContext) {
    this.#settings = settings;
    this.#context = context;
  }

  get(id: string): Backend {
    if (id === PRACTICE_BACKEND) return createPracticeBackend(this.#context.installation);
    const settings = this.settingsOf(id);
    if (!this.#made.has(settings)) this.#made.set(settings, createBackend(id, settings, this.#context));
    return this.#made.get(settings)!;
  }

  settingsOf(id: string): BackendSettings {
    const found = this.#all().get(id);
    if (!found) throw new SkepError('not-found', `There is no backend "${id}" in skep.yaml.`);
    return found;
  }

  /** A backend that has left the settings still has a name in old runs. */
  labelOf(id: string): string {
    return id === PRACTICE_BACKEND || this.#all().has(id) ? this.get(id).label : id;
  }

  assign(role: Role, repo?: RepoSettings): { id: string; model: string | null } {
    const { agents } = this.#settings.current;
    const agent = { ...agents.defaults, ...agents[role] };
    return { id: repo?.backend ?? agent.backend ?? 'claude', model: agent.model ?? null };
  }

  statuses(): Promise<BackendStatus[]> {
    return Promise.all([...this.#all().keys()].map((id) => this.get(id).status()));
  }

  #all(): Map<string, BackendSettings> {
    return new Map(Object.entries({ ...BUILT_IN_BACKENDS, ...this.#settings.current.backends }));
  }
}
