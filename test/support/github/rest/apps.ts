import { verify } from 'node:crypto';
import { secretIn } from '../access.ts';
import { sameName, timestamp, type App, type Installation, type Permissions, type Repo } from '../model.ts';
import { found, Refusal } from '../replies.ts';
import type { World } from '../world.ts';
import { created, paged, route, type Call } from './route.ts';
import { repoShape, userShape } from './shapes.ts';

function decode(part = '') {
  try {
    return JSON.parse(Buffer.from(part, 'base64url').toString()) ?? {};
  } catch {
    return {};
  }
}

export function authenticateApp(world: World, authorization = ''): App {
  const [header, payload, signature = ''] = (secretIn(authorization) ?? '').split('.');
  const { iss, iat, exp } = decode(payload);
  const undecodable = new Refusal(401, 'A JSON web token could not be decoded');
  if (!/^bearer /i.test(authorization) || decode(header).alg !== 'RS256') throw undecodable;
  const app = world.apps.find(({ id, clientId }) => `${id}` === `${iss}` || clientId === iss);
  if (!app) throw new Refusal(404, 'Integration not found');
  if (
    !verify('sha256', Buffer.from(`${header}.${payload}`), app.publicKey, Buffer.from(signature, 'base64url'))
  )
    throw undecodable;
  const now = world.now() / 1000;
  if (!(iat <= now))
    throw new Refusal(
      401,
      "'Issued at' claim ('iat') must be an Integer representing the time that the assertion was issued",
    );
  if (!(exp > now))
    throw new Refusal(
      401,
      "'Expiration time' claim ('exp') must be a numeric value representing the future time at which the assertion expires",
    );
  if (exp > now + 600) throw new Refusal(401, "'Expiration time' claim ('exp') is too far in the future");
  return app;
}

const covers = ({ owner, repos }: Installation, repo: Repo) => repos?.includes(repo) ?? repo.owner === owner;
const EPOCH = { created_at: timestamp(0), updated_at: timestamp(0) };

const installationShape = ({ world, app }: Call, { id, owner, repos }: Installation) => ({
  id,
  account: userShape(world, owner),
  repository_selection: repos ? 'selected' : 'all',
  access_tokens_url: `${world.api}/app/installations/${id}/access_tokens`,
  repositories_url: `${world.api}/installation/repositories`,
  html_url: `${world.url}/settings/installations/${id}`,
  ...{ app_id: app.id, app_slug: app.slug, target_id: owner.id, target_type: owner.type },
  permissions: app.permissions,
  ...{ events: [], single_file_name: null, suspended_by: null, suspended_at: null },
  ...EPOCH,
});

const installationOf = ({ app, params }: Call) =>
  found(app.installations.find(({ id }) => id === Number(params.installation_id)));

function accessToken(call: Call) {
  const { world, app, body } = call;
  const installation = installationOf(call);
  const permissions: Permissions = body.permissions ?? app.permissions;
  if (Object.entries(permissions).some(([name, level]) => ![level, 'write'].includes(app.permissions[name]!)))
    throw new Refusal(422, 'The permissions requested are not granted to this installation.');
  const wanted: (string | number)[] = [...(body.repositories ?? []), ...(body.repository_ids ?? [])];
  const covered = [...world.repos.values()].filter((repo) => covers(installation, repo));
  const only = wanted.map((key) => covered.find(({ id, name }) => id === key || sameName(name, `${key}`)));
  if (only.includes(undefined))
    throw new Refusal(
      422,
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
    );
  const { secret, expiresAt } = world.addToken(app.bot, {
    kind: 'app',
    permissions,
    reaches: (repo) =>
      app.installations.includes(installation) &&
      covers(installation, repo) &&
      (!only.length || only.includes(repo)),
    expiresAt: world.now() + 3_600_000,
    payer: `installation ${installation.id}`,
  });
  const selection = installation.repos || only.length ? 'selected' : 'all';
  return created({
    token: secret,
    expires_at: timestamp(expiresAt),
    permissions,
    repository_selection: selection,
  });
}

export const appRoutes = [
  route('GET /app', 'jwt', ({ world, app }) => ({
    ...{ id: app.id, node_id: `A_${app.id}`, slug: app.slug, name: app.slug, client_id: app.clientId },
    owner: userShape(world, world.user('maintainer')),
    description: null,
    external_url: world.url,
    html_url: `${world.url}/github-apps/${app.slug}`,
    permissions: app.permissions,
    events: [],
    installations_count: app.installations.length,
    ...EPOCH,
  })),
  route('GET /app/installations', 'jwt', (call) =>
    paged(call, call.app.installations, (each) => installationShape(call, each)),
  ),
  route('GET /app/installations/{installation_id}', 'jwt', (call) =>
    installationShape(call, installationOf(call)),
  ),
  route('GET ~/installation', 'jwt', (call) =>
    installationShape(call, found(call.app.installations.find((each) => covers(each, call.repo)))),
  ),
  route('POST /app/installations/{installation_id}/access_tokens', 'jwt', accessToken),
  route('GET /installation/repositories', 'installation', (call) => {
    const rows = [...call.world.repos.values()].filter(call.token.reaches);
    const wrap = (repositories: unknown[]) => ({ total_count: rows.length, repositories });
    return paged(call, rows, (repo) => repoShape(call.world, repo, call.token), wrap);
  }),
];
