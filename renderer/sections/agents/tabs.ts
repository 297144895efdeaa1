export const TABS = [
  { id: 'agents', label: 'Agents' },
  { id: 'activity', label: 'Agent activity' },
  { id: 'logs', label: 'Agent logs' },
  { id: 'clis', label: 'CLIs and gateways' },
] as const;

export type Tab = (typeof TABS)[number]['id'];
