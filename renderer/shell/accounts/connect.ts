import type { ServerKind } from '#contract/accounts.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

export interface ConnectOptions {
  kind?: ServerKind;
  url?: string;
  /** Its key in the settings, when signing in again. */
  forge?: string;
}

/** Shows the sign-in dialog, in place of any other. Gives the forge's key in the settings, or null if cancelled. */
export function connectForge(options: ConnectOptions = {}): Promise<string | null> {
  return new Promise((settle, fail) => {
    useOverlays()
      .showDialog(import('./SignInDialog.vue'), { ...options, settle })
      .catch(fail);
  });
}
