import { z } from 'zod';
import { call, view } from './define.ts';
import {
  PUSH_SERVICES,
  type NotificationSettings,
  type PushSettings,
  type SoundSettings,
} from './notice-settings.ts';

/** What the main window shows. `subjects` are items' references and runs' ids. */
export interface OnScreen {
  inbox: boolean;
  subjects: string[];
}

export interface NoticeStatus {
  notifications: NotificationSettings;
  sound: SoundSettings;
  push: PushSettings;
  hasStoredToken: boolean;
  /** Why the last push did not arrive. */
  pushProblem: string | null;
  /** Why the system did not show the last notification. */
  refusal: string | null;
}

export const noticeCalls = {
  'notifications.test': call()('Send a test notification', {
    once: z.boolean().default(false).describe('Only if none was ever sent'),
  }),
  'push.save': call()('Set up push to a phone, or switch it off', {
    service: z.enum(PUSH_SERVICES),
    address: z.string().trim().max(2000).default(''),
    tokenEnv: z.string().trim().max(200).default('').describe('The variable that holds the token'),
    token: z
      .string()
      .trim()
      .min(1)
      .max(4000)
      .nullish()
      .describe('Goes in the keychain. Null removes the stored one'),
  }),
  'push.test': call()('Send a test message to the phone', {}),
};

export const noticeViews = {
  notifications: view<never, NoticeStatus>()({}),
};
