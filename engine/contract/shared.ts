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
