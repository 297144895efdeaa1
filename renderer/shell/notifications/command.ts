import { Bell } from '@lucide/vue';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

export const notificationsCommand: Command = {
  label: 'Notifications and sound',
  icon: Bell,
  run: () => useOverlays().showDialog(import('./NotificationsDialog.vue'), {}),
};
