import { SOUND_IDS } from '#contract/sounds.ts';
import { call, desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

/** Switching on plays each sound once, so that the owner knows what to listen for. */
export async function switchSound(isOn: boolean): Promise<void> {
  await call('settings.set', { path: ['sound', 'enabled'], value: isOn });
  if (isOn) void useOverlays().attempt(null, () => desktop('previewSounds', { sounds: SOUND_IDS }));
}
