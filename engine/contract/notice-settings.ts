import { z } from 'zod';
import type { InboxKind } from './inbox-kinds.ts';
import { envName, section, timeRange, webAddress } from './setting-parts.ts';

export type NewsKind = 'merged' | 'opened' | 'finished';
export type NoticeKind = InboxKind | NewsKind;

function when(isOn: boolean, description: string): z.ZodDefault<z.ZodBoolean> {
  return z.boolean().default(isOn).describe(`Notify when ${description}`);
}

/** By default, only what holds up work. */
const events = z.strictObject({
  login: when(true, 'a sign-in or a permission is needed'),
  budget: when(true, 'a budget runs low or is spent'),
  incident: when(true, 'something breaks, such as the default branch'),
  question: when(true, 'an agent waits for your answer'),
  approval: when(true, 'a change or a write waits for your yes'),
  merge: when(true, 'a pull request is ready for you to merge'),
  stuck: when(true, 'work fails or stalls'),
  triage: when(false, "an outsider's issue or pull request waits for triage"),
  merged: when(false, 'a pull request is merged'),
  opened: when(false, 'an issue or a pull request is opened'),
  finished: when(false, 'a run finishes'),
} satisfies Record<NoticeKind, unknown>);

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

export const notificationSettings = z.strictObject({
  events: section(events, {}),
  quiet_hours: timeRange
    .optional()
    .describe('When notifications wait and nothing sounds, such as 22:00-07:00'),
  time_zone: z
    .string()
    .refine(isTimeZone, 'Expected a time zone such as Europe/Paris')
    .optional()
    .describe("The time zone of the notifications' quiet hours. By default, this computer's"),
});

export const soundSettings = z.strictObject({
  enabled: z.boolean().default(false).describe('Play a sound when an item opens, merges or needs you'),
  volume: z.int().min(0).max(100).default(60).describe('Of built-in sounds and your own alike'),
});

export const PUSH_SERVICES = ['off', 'ntfy', 'webhook'] as const;
/** A topic is the last step of the path, which is all that ntfy allows in one. */
const NTFY_TOPIC = /^https?:\/\/[^/?#]+(\/[^/?#]+)*\/[\w-]{1,64}$/;

export const pushSettings = z
  .strictObject({
    service: z.enum(PUSH_SERVICES).default('off').describe('Also send each notification to your phone'),
    // Not named `url`, whose value the palette would show: a topic or a webhook's path is a password.
    address: webAddress.optional().describe("The ntfy topic's address, or the webhook's"),
    token_env: envName.optional().describe('The variable that holds its token, instead of the keychain'),
  })
  .superRefine(({ service, address }, context) => {
    const complain = (message: string): void =>
      context.addIssue({ code: 'custom', path: ['address'], message });
    if (service !== 'off' && !address) complain('Push needs an address');
    else if (service === 'ntfy' && !NTFY_TOPIC.test(address!))
      complain('Expected the address of a topic, such as https://ntfy.sh/a-name-nobody-would-guess');
  });

export type NotificationSettings = z.output<typeof notificationSettings>;
export type SoundSettings = z.output<typeof soundSettings>;
export type PushSettings = z.output<typeof pushSettings>;
