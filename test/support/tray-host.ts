import { expect } from '@playwright/test';
import dbus from 'dbus-native';

const WATCHER = 'org.kde.StatusNotifierWatcher';

type MenuNode = [id: number, properties: { label?: string }, children: MenuNode[]];

/** The panel of a Linux desktop, on the tests' own bus: it takes an app's tray icon and works its menu. */
export async function startTrayHost() {
  const bus = dbus.sessionBus();
  let item: { destination: string; path: string } | undefined;
  const watcher = {
    IsStatusNotifierHostRegistered: true,
    RegisterStatusNotifierItem(service: string, { sender }: { sender: string }) {
      item = service.startsWith('/')
        ? { destination: sender, path: service }
        : { destination: service, path: '/StatusNotifierItem' };
      return null;
    },
  };
  bus.exportInterface(watcher, '/StatusNotifierWatcher', {
    name: WATCHER,
    methods: { RegisterStatusNotifierItem: ['s', ''] },
    properties: { IsStatusNotifierHostRegistered: 'b' },
  });
  await bus.requestName(WATCHER, 0);

  async function callMenu(member: string, signature: string, body: unknown[]) {
    const path = await bus.invoke({
      ...item!,
      interface: 'org.freedesktop.DBus.Properties',
      member: 'Get',
      signature: 'ss',
      body: ['org.kde.StatusNotifierItem', 'Menu'],
    });
    return bus.invoke({ ...item!, path, interface: 'com.canonical.dbusmenu', member, signature, body });
  }

  async function entries() {
    if (!item) return [];
    const [, [, , children]]: [number, MenuNode] = await callMenu('GetLayout', 'iias', [0, -1, []]);
    return children.flatMap(([id, { label }]) => (label ? [{ id, label }] : []));
  }

  const labels = async () => (await entries()).map(({ label }) => label);

  return {
    labels,
    async click(label: string) {
      await expect.poll(labels).toContain(label);
      const { id } = (await entries()).find((entry) => entry.label === label)!;
      // An app that quits may never reply.
      await callMenu('Event', 'isvu', [id, 'clicked', ['s', ''], 0]).catch(() => null);
    },
    stop: () => void bus.connection.end(),
  };
}
