import { messageOf } from '#contract/errors.ts';
import type { SettingHit } from '#contract/search.ts';
import { call } from '../../bridge.ts';

/** Text that is not a number is sent as it is, so that the schema says what is wrong with it. */
export function settingValue(
  { editor }: Pick<SettingHit, 'editor'>,
  text: string,
): string | number | boolean | null {
  if (text === '') return null;
  if (editor?.kind === 'switch') return text === 'true';
  const takesNumber = editor?.kind === 'number' || editor?.kind === 'amount';
  return takesNumber && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** Why a change of settings was refused, or null. */
export async function refusalOf(saving: Promise<void>): Promise<string | null> {
  try {
    await saving;
    return null;
  } catch (error) {
    // The line and key that the message starts with are those of a file that was never written.
    return messageOf(error)
      .replace(/^skep\.yaml, line \d+: \S+: /, '')
      .replace(/^Invalid input: expected int\b.*/s, 'Expected a whole number')
      .replace(/^Invalid input: expected number\b.*/s, 'Expected a number, in digits alone');
  }
}

/** Empty text is the default. Answers why it was refused, or null. */
export function saveSetting(setting: SettingHit, text: string): Promise<string | null> {
  return refusalOf(call('settings.set', { path: setting.path, value: settingValue(setting, text.trim()) }));
}
