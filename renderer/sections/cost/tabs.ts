export const TABS = [
  { id: 'cost', label: 'Cost' },
  { id: 'tokens', label: 'Tokens' },
  { id: 'models', label: 'PRs by model' },
] as const;
