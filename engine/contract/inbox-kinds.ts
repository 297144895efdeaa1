/** Among entries that hold up equally much, the earlier kind goes first. */
export const INBOX_KINDS = {
  login: 'Sign-ins',
  budget: 'Budgets',
  incident: 'Incidents',
  question: 'Questions',
  approval: 'Approvals',
  merge: 'Merges',
  stuck: 'Stuck work',
  triage: 'Triage',
} as const;
export type InboxKind = keyof typeof INBOX_KINDS;
export const INBOX_KIND_IDS = Object.keys(INBOX_KINDS) as [InboxKind, ...InboxKind[]];
