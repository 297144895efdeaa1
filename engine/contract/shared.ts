export interface Action<Id extends string> {
  id: Id;
  label: string;
  /** Why it cannot be used now; null when it can. */
  disabled: string | null;
}

export interface HistoryEntry {
  id: number;
  at: number;
  actor: 'owner' | 'skep' | 'agent';
  text: string;
}

export interface HealthCheck {
  id: string;
  label: string;
  state: 'ok' | 'warning' | 'failed';
  detail: string;
  /** What to do about it, and a command to copy if there is one. */
  remedy: string | null;
  command: string | null;
}
