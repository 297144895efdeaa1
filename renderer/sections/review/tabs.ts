import { Columns3, ListChecks, PackageCheck, PackageOpen, TrainFront } from '@lucide/vue';

/** `command` is its name in the palette. */
export const TABS = [
  { id: 'queue', label: 'Queue', command: 'Review queue', icon: ListChecks },
  { id: 'board', label: 'Board', command: 'Review pipeline board', icon: Columns3 },
  { id: 'trains', label: 'Trains', command: 'Merge trains', icon: TrainFront },
  { id: 'delivered', label: 'Delivered', command: 'Delivered fixes', icon: PackageCheck },
  { id: 'unshipped', label: 'Unshipped', command: 'Unshipped work', icon: PackageOpen },
] as const;
