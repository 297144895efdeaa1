import { onUnmounted, shallowRef, watch } from 'vue';
import type { WindowCommand, WindowRequest } from '#contract/bridge.ts';
import type { OnScreen } from '#contract/notices.ts';
import { desktop } from '../bridge.ts';
import { useOverlays } from '../ui/overlays/store.ts';
import { useNavigation } from './navigation.ts';
import { notificationsCommand } from './notifications/command.ts';
import { useOverview } from './overview.ts';
import { openPalette } from './palette.ts';
import { addRepository, describeTask, newIssue } from './questions.ts';
import type { Section } from './section.ts';
import { useGrid } from './terminal/grid.ts';

const BAD_LINK = 'That link leads nowhere in Skep. One that works looks like skep://item/acme/api/12.';

/** Obeys the main process's menu, notifications and links, and tells it what is on screen. */
export function useHost(sections: Section[]): void {
  const navigation = useNavigation();
  const overview = useOverview();
  const overlays = useOverlays();
  const grid = useGrid();

  /** Opening one dialog over another would throw away what was typed there. */
  const dialog =
    (open: () => unknown, needsRepo: boolean = false) =>
    (): unknown => {
      if (needsRepo && overview.withoutRepo) return overlays.toast(overview.withoutRepo, true);
      return overlays.dialog ?? open();
    };
  const commands: Record<WindowCommand['command'], () => unknown> = {
    'new-run': dialog(describeTask, true),
    'new-issue': dialog(newIssue, true),
    'add-repository': dialog(addRepository),
    search: dialog(openPalette),
    notifications: dialog(notificationsCommand.run),
    manual: () => (navigation.panel = { kind: 'manual', id: navigation.section }),
    'bad-link': () => overlays.toast(BAD_LINK, true),
  };

  function obey(request: WindowRequest): unknown {
    if ('command' in request) return commands[request.command]();
    const isUnknown = 'section' in request && !sections.some(({ id }) => id === request.section);
    return isUnknown ? commands['bad-link']() : navigation.follow(request);
  }

  function onScreen(): OnScreen {
    const { section, query, panel, panelFills, dock, shownPull } = navigation;
    const isPageShown = !grid.isOpen && !panelFills;
    return {
      inbox: isPageShown && section === 'inbox' && (query.tab ?? 'waiting') === 'waiting',
      subjects: [panel?.id, shownPull?.ref, dock?.run].filter((id) => id !== undefined),
    };
  }

  // A window that was opened for a request gets it before it knows its repositories.
  const asked = shallowRef<WindowRequest | null>(null);
  onUnmounted(window.skep.onNavigate((request) => (asked.value = request)));
  watch([asked, () => overview.ready], ([request, ready]) => {
    if (!request || !ready) return;
    asked.value = null;
    void overlays.attempt(null, () => obey(request));
  });
  watch(onScreen, (shown) => void desktop('reportScreen', shown), { immediate: true });
  // Not before the first page is filled, since building the menu holds the thread that fills it.
  watch(
    () => overview.ready,
    () =>
      void desktop('listSections', {
        sections: sections.map(({ id, label, group }) => ({ id, label, group })),
      }),
    { once: true },
  );
}
