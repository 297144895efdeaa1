import type { SettingsFile } from '../config/settings-file.ts';
import type { BackendStatus } from '../contract/app.ts';
import { SkepError } from '../contract/errors.ts';
import { roleNames } from '../contract/roles.ts';
import {
  BUILT_IN_BACKENDS,
  PRACTICE_BACKEND,
  type BackendSettings,
  type RepoSettings,
  type Role,
} from '../contract/settings.ts';
import { assignmentOf, type Assignment } from '../policy/assignment.ts';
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

  assign(role: Role, repo?: RepoSettings, chosen?: string): Assignment {
    return assignmentOf(this.#settings.current, role, repo, chosen);
  }

  ids(): string[] {
    return [...this.#all().keys()];
  }

  /** Those that some role would start in some repository. */
  inUse(): string[] {
    const settings = this.#settings.current;
    const repos = settings.repos.length > 0 ? settings.repos : [undefined];
    return [
      ...new Set(roleNames(settings).flatMap((role) => repos.map((repo) => this.assign(role, repo).id))),
    ];
  }

  async statuses(options?: { version?: boolean }): Promise<BackendStatus[]> {
    const found = await Promise.allSettled(this.ids().map(async (id) => this.get(id).status(options)));
    return found.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));
  }

  #all(): Map<string, BackendSettings> {
    return new Map(Object.entries({ ...BUILT_IN_BACKENDS, ...this.#settings.current.backends }));
  }
}
