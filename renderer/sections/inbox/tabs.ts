import { AlarmClock, Inbox, Siren, Stamp } from '@lucide/vue';

export const TABS = [
  { id: 'waiting', label: 'Waiting', icon: Inbox },
  { id: 'approvals', label: 'Approvals', icon: Stamp },
  { id: 'incidents', label: 'Incidents', icon: Siren },
  { id: 'snoozed', label: 'Snoozed', icon: AlarmClock },
] as const;
