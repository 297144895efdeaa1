import { z } from 'zod';
import { call, view } from './define.ts';
import type { ForgeSettings } from './settings.ts';

export type ServerKind = ForgeSettings['kind'];

export interface AccountStatus {
  login: string;
  /** An `optional` one blocks only some work. */
  missing: { permission: string; optional: boolean; remedy: string }[];
}

export interface SignInResult extends AccountStatus {
  /** Its key in the settings. Null when nothing was saved, because a needed permission is missing. */
  forge: string | null;
}

export interface SignInOffer {
  /** The address as Skep understood it. */
  url: string;
  gh: { installed: boolean; login: string | null };
  /** Why no token or key can be kept, or null. */
  keychainProblem: string | null;
  hasClientId: boolean;
}

export interface DeviceCode {
  flow: string;
  code: string;
  /** Where the owner types the code. */
  page: string;
}

export interface Quota {
  resource: string;
  limit: number | null;
  remaining: number | null;
  resetAt: number | null;
}

export interface ForgeRow {
  /** Its key in the settings. */
  id: string;
  kind: ServerKind;
  url: string;
  method: 'variable' | ForgeSettings['auth'];
  /** The variable that holds the token or the App's key. */
  variable: string | null;
  /** Whether there is a sign-in to try. It may have expired. */
  signedIn: boolean;
  /** What stops all of its repositories from being read. */
  trouble: 'sign-in' | 'offline' | null;
  repos: number;
  /** Empty until the forge has named one. */
  quotas: Quota[];
  blockedUntil: number | null;
}

const server = {
  kind: z.enum(['github', 'gitea']).default('github'),
  url: z.string().max(2_000).default('').describe('Empty for github.com'),
  forge: z.string().optional().describe('Which entry of `forges`, when several share the address'),
};
const forge = z.string();
const flow = z.string();
const variable = z
  .string()
  .trim()
  .transform((name) => name.replace(/^\$/, ''));

const method = z.discriminatedUnion('by', [
  z.strictObject({ by: z.literal('gh') }),
  z.strictObject({ by: z.literal('token'), token: z.string().trim().max(4_000) }),
  z.strictObject({ by: z.literal('variable'), variable }),
  z.strictObject({
    by: z.literal('app'),
    appId: z
      .string()
      .trim()
      .regex(
        /^(\d{1,15}|Iv[\w.]{1,30})$/,
        "Expected the App ID from the App's settings page, such as 123456",
      ),
    key: z.string().trim().max(20_000).optional(),
    keyVariable: variable.optional(),
  }),
]);

export type SignInMethod = z.output<typeof method>;
export type ServerChoice = z.output<z.ZodObject<typeof server>>;

export const accountCalls = {
  'accounts.offer': call<SignInOffer>()('List the ways to sign in to a server', server),
  'accounts.signIn': call<SignInResult>()('Try a sign-in, and save it if it works', {
    ...server,
    method,
    anyway: z.boolean().default(false).describe('Save it although a needed permission is missing'),
  }),
  'accounts.startDevice': call<DeviceCode>()('Get a code with which to sign in from a browser', server),
  'accounts.finishDevice': call<SignInResult>()('Wait until the code has been entered', { flow }),
  'accounts.cancelDevice': call()('Stop waiting for the code', { flow }),
  'accounts.check': call<AccountStatus>()('Ask a forge who Skep is there, and what it may not do', { forge }),
  'accounts.signOut': call()("Forget a forge's sign-in and its cached replies", { forge }),
  'forges.repositories': call<{ name: string; private: boolean; description: string }[]>()(
    'List the repositories that you can push to',
    { forge },
  ),
};

export const accountViews = {
  forges: view<ForgeRow, null>()({}),
};
