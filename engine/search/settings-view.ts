import type { Ledger } from '../ledger/ledger.ts';
import type { ViewSources } from '../views/subject.ts';
import { listSettings } from './setting-list.ts';

export function settingsView({ settings }: Ledger): Pick<ViewSources, 'settings'> {
  return {
    settings: {
      tables: [],
      read: ({ under }) => ({
        rows: listSettings(settings.current)
          .filter(({ path }) => path.some((step) => under.includes(String(step))))
          .map((setting) => ({ ...setting, id: setting.key })),
        meta: null,
      }),
    },
  };
}
