import { randomBytes } from 'node:crypto';
import type { Incoming } from './git-http.ts';
import { Reply } from './replies.ts';
import { parseJson } from './rest/serve.ts';
import type { World } from './world.ts';

type Fields = Record<string, string | undefined>;

export const DEVICE_PATHS = ['/login/device/code', '/login/oauth/access_token'];
const LIFE = 900;

const failure = (error: string, description: string, more = {}) => ({
  error,
  error_description: description,
  error_uri: 'https://docs.github.com/developers/apps/authorizing-oauth-apps#error-codes-for-the-device-flow',
  ...more,
});

function start(world: World, { client_id: clientId = '', scope = '' }: Fields) {
  if (!world.oauthApps.get(clientId))
    return failure('device_flow_disabled', 'Device Flow must be explicitly enabled for this App');
  const half = () => randomBytes(2).toString('hex').toUpperCase();
  const code = {
    deviceCode: randomBytes(20).toString('hex'),
    userCode: `${half()}-${half()}`,
    clientId,
    scopes: scope.split(/[ ,]+/).filter(Boolean),
    expiresAt: world.now() + LIFE * 1000,
    interval: world.switches.deviceInterval,
    polledAt: -Infinity,
    slowDown: false,
    answer: null,
  };
  world.deviceCodes.push(code);
  return {
    device_code: code.deviceCode,
    user_code: code.userCode,
    verification_uri: `${world.url}/login/device`,
    expires_in: LIFE,
    interval: code.interval,
  };
}

function poll(world: World, fields: Fields) {
  if (fields.grant_type !== 'urn:ietf:params:oauth:grant-type:device_code')
    return failure('unsupported_grant_type', 'The grant type is not supported.');
  const code = world.deviceCodes.find(
    ({ deviceCode, clientId }) => deviceCode === fields.device_code && clientId === fields.client_id,
  );
  if (!code) return failure('incorrect_device_code', 'The device_code provided is not valid.');
  if (code.expiresAt <= world.now()) return failure('expired_token', 'The device_code has expired.');
  // A timer may fire a few milliseconds early.
  const early = code.slowDown || world.clock() - code.polledAt < code.interval * 1000 - 50;
  Object.assign(code, { polledAt: world.clock(), slowDown: false });
  if (early)
    return failure('slow_down', 'Too many requests have been made in the same timeframe.', {
      interval: (code.interval += 5),
    });
  if (!code.answer) return failure('authorization_pending', 'The authorization request is still pending.');
  if (code.answer === 'denied') return failure('access_denied', 'The authorization request was denied.');
  world.deviceCodes.splice(world.deviceCodes.indexOf(code), 1);
  const { secret } = world.addToken(code.answer, { kind: 'oauth', scopes: code.scopes });
  return { access_token: secret, token_type: 'bearer', scope: code.scopes.join(',') };
}

/** Errors come with status 200, and replies are form-encoded unless JSON is asked for. */
export function serveDeviceFlow(world: World, { url, headers, body }: Incoming): Reply {
  const sent = headers['content-type']?.includes('json')
    ? parseJson(body)
    : Object.fromEntries(new URLSearchParams(body.toString()));
  const fields: Fields = { ...Object.fromEntries(url.searchParams), ...sent };
  if (!world.oauthApps.has(fields.client_id ?? '')) return new Reply(404, { error: 'Not Found' });
  const answer = url.pathname === DEVICE_PATHS[0] ? start(world, fields) : poll(world, fields);
  if (headers.accept?.includes('json')) return new Reply(200, answer);
  const form = new URLSearchParams(
    Object.entries(answer).map(([name, value]): [string, string] => [name, `${value}`]),
  );
  return new Reply(200, Buffer.from(`${form}`), { 'content-type': 'application/x-www-form-urlencoded' });
}
