export const TABS = [
  { id: 'now', label: 'Starts and waits' },
  { id: 'cadence', label: 'Cadence' },
  { id: 'holds', label: 'Hold list' },
  { id: 'budget', label: 'Budget' },
  { id: 'laptop', label: 'Laptop and limits' },
] as const;
