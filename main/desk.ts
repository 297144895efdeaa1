import { messageOf } from '../engine/contract/errors.ts';
import type { Desk } from '../engine/host.ts';
import type { Notifier } from './notifications.ts';
import type { Sounds } from './sounds.ts';
import type { Windows } from './windows.ts';

export function createDesk(windows: Windows, notifier: Notifier, sounds: Sounds): Desk {
  let isPlaying = false;
  return {
    lastInputAt: () => windows.gaze.activeAt,
    onScreen: () => windows.gaze.read(),
    withdraw: (id) => notifier.withdraw(id),
    play(which, volume) {
      // A backlog would go on playing after a mute.
      if (isPlaying) return;
      isPlaying = true;
      sounds
        .play(which, volume)
        .catch((error: unknown) => console.error(messageOf(error)))
        .finally(() => (isPlaying = false));
    },
    refusal: () => notifier.refusal,
    onChange(listener) {
      notifier.changes.on('change', listener);
      return () => void notifier.changes.off('change', listener);
    },
  };
}
