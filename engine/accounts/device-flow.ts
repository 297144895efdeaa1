import { createOAuthDeviceAuth } from '@octokit/auth-oauth-device';
import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { SkepError } from '../contract/errors.ts';
import { fetchInTime } from '../credentials/fetch-in-time.ts';
import { apiUrlOf } from '../forge/github/addresses.ts';

const SCOPES = ['repo', 'workflow'];
const SLOW_DOWN_SECONDS = 5;

const REFUSALS: Record<string, string> = {
  access_denied: 'The sign-in was declined in the browser.',
  expired_token: 'The code has expired. Ask for a new one.',
  device_flow_disabled: "Turn on the device flow in the OAuth App's settings on GitHub.",
};

const reply = z.object({ error: z.string(), interval: z.number().optional() });
const verificationReply = z.object({
  user_code: z.string(),
  verification_uri: z.url({ protocol: /^https?$/ }),
  interval: z.number(),
});

interface Options {
  url: string;
  clientId: string;
  signal: AbortSignal;
  onCode: (code: { code: string; page: string }) => void;
}

/** Settles with the token once the owner has entered the code. */
export async function tokenByDevice({ url, clientId, signal, onCode }: Options): Promise<string> {
  const octokit = new Octokit({
    baseUrl: apiUrlOf({ url }),
    userAgent: 'skep',
    request: { fetch: fetchInTime(signal) },
  });
  let pace: { interval: number } | undefined;
  // The library slows down for one request, and GitHub asks it of all that follow.
  octokit.hook.after('request', ({ data }) => {
    const said = reply.safeParse(data).data;
    if (pace && said?.error === 'slow_down')
      pace.interval = said.interval ?? pace.interval + SLOW_DOWN_SECONDS;
  });
  const auth = createOAuthDeviceAuth({
    clientType: 'oauth-app',
    clientId,
    scopes: SCOPES,
    request: octokit.request,
    onVerification(verification) {
      const { user_code: code, verification_uri: page } = verificationReply.parse(verification);
      pace = verification;
      onCode({ code, page });
    },
  });
  try {
    return (await auth({ type: 'oauth' })).token;
  } catch (error) {
    const { response } = error as { response?: { status: number; data: unknown } };
    if (!response || response.status >= 500)
      throw new SkepError(
        'unavailable',
        `${url} gave no usable answer. Check your connection, then ask for a new code.`,
      );
    const refusal = REFUSALS[reply.safeParse(response.data).data?.error ?? ''];
    throw new SkepError('refused', refusal ?? `${url} refused the client id. Check client_id in skep.yaml.`);
  }
}
