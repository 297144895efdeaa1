import type { BackendRow } from '#contract/agents.ts';
import { call } from '../../bridge.ts';
import type { Command } from '../../ui/command.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { formatMoment } from '../../ui/words.ts';

export interface Remedy extends Command {
  tip?: string;
  needsYou?: boolean;
}

export function isUsable({ state, hold }: BackendRow): boolean {
  return state === 'ready' && !hold;
}

/** Why a backend that is set up starts nothing for now. */
export function holdInWords({ hold }: BackendRow): string | null {
  if (!hold) return null;
  if (hold.cause === 'signed-out') return 'Its sign-in or key was refused, so its runs wait.';
  return `It is at its usage limit, so its runs wait${hold.until ? ` until ${formatMoment(hold.until)}` : ''}.`;
}

export async function signIn({ id, label }: BackendRow): Promise<void> {
  const { terminal } = await call('backends.signIn', { backend: id });
  await useOverlays().showDialog(import('./SignInDialog.vue'), { label, terminal });
}

/** One step from having only this CLI to having it work. */
export function switchTo(backend: BackendRow): Remedy {
  return {
    label: `Use ${backend.label}`,
    tip: 'Makes it the default. Roles that follow the default lose their model and effort',
    needsYou: true,
    async run() {
      await call('backends.makeDefault', { backend: backend.id });
      if (backend.state === 'signed-out' && backend.canSignIn && !backend.unusedKeyEnv) await signIn(backend);
    },
  };
}

/** Whether this backend is worth offering in place of a default that cannot work. */
export function isBetterDefault(backend: BackendRow, all: BackendRow[]): boolean {
  const current = all.find(({ isDefault }) => isDefault);
  if (!current || backend.isDefault || backend.state === 'missing') return false;
  return current.state === 'missing' || (current.state === 'signed-out' && !current.gateway);
}

/** What gets a backend working, best first. */
export function remediesOf(backend: BackendRow): Remedy[] {
  const { id, state, hold, canSignIn, unusedKeyEnv, inUse } = backend;
  const remedies: Remedy[] = [];
  if (canSignIn && (state === 'signed-out' || hold?.cause === 'signed-out'))
    remedies.push({ label: 'Sign in', needsYou: inUse, run: () => signIn(backend) });
  if (state === 'signed-out' && unusedKeyEnv) {
    remedies.push({
      label: 'Use my API key',
      tip: `Uses the key in ${unusedKeyEnv}, which is billed by use`,
      run: () => call('backends.useApiKey', { backend: id }),
    });
  }
  if (hold) {
    remedies.push({
      label: 'Try again',
      tip: 'Lets its runs start now',
      run: () => call('backends.tryAgain', { backend: id }),
    });
  }
  return remedies;
}
