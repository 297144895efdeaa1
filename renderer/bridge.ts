import type { Bridge, DesktopCallName, DesktopInput, DesktopOutput } from '#contract/bridge.ts';
import { fromReply } from '#contract/errors.ts';
import type { CallInput, CallName, CallOutput } from '#contract/index.ts';

declare global {
  interface Window {
    skep: Bridge;
  }
}

export const isMac: boolean = window.skep.platform === 'darwin';

export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  return fromReply(await window.skep.call(name, input));
}

export async function desktop<Name extends DesktopCallName>(
  name: Name,
  input: DesktopInput<Name>,
): Promise<DesktopOutput<Name>> {
  return fromReply(await window.skep.desktop(name, input));
}
