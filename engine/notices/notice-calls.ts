import type { Host } from '../host.ts';
import { readFlag, writeFlag } from '../ledger/flags.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { secrets } from '../store/tables/forge-state.ts';
import type { HandlersOf, ViewSources } from '../views/subject.ts';
import type { Push } from './push.ts';

export function noticeCalls(
  { store }: Ledger,
  host: Pick<Host, 'notify'>,
  push: Push,
): HandlersOf<'notifications' | 'push'> {
  return {
    'notifications.test'({ once }) {
      if (once && readFlag(store, 'test-notice-sent')) return;
      writeFlag(store, 'test-notice-sent', 'yes');
      host.notify({
        id: 'test',
        title: 'Notifications work',
        body: 'This is how Skep tells you that something needs you.',
        destination: { section: 'home' },
      });
    },
    'push.save': (input) => push.save(input),
    'push.test': () => push.test(),
  };
}

export function noticeView(
  { settings }: Ledger,
  { desk }: Pick<Host, 'desk'>,
  push: Push,
): Pick<ViewSources, 'notifications'> {
  return {
    notifications: {
      tables: [secrets],
      onChange(listener) {
        const stopFollowingDesk = desk?.onChange(listener);
        push.changes.on('change', listener);
        return () => {
          stopFollowingDesk?.();
          push.changes.off('change', listener);
        };
      },
      read: () => ({
        rows: [],
        meta: {
          notifications: settings.current.notifications,
          sound: settings.current.sound,
          push: settings.current.push,
          hasStoredToken: push.hasStoredToken,
          pushProblem: push.problem,
          refusal: desk?.refusal() ?? null,
        },
      }),
    },
  };
}
