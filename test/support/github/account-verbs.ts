import { generateKeyPairSync } from 'node:crypto';
import type { Account, App, Permissions } from './model.ts';
import type { World } from './world.ts';

const WORKING: Permissions = { contents: 'write', issues: 'write', pull_requests: 'write', statuses: 'read' };
const READING: Permissions = { contents: 'read', issues: 'read', pull_requests: 'read', statuses: 'read' };

export interface TokenOptions {
  /** Classic, unless `permissions`, `repos` or `readOnly` are given. */
  kind?: 'classic' | 'fine-grained';
  /** `repo` and `workflow` unless told. */
  scopes?: string[];
  /** Writing contents, issues and pull requests and reading statuses, unless told. Never checks, as on GitHub. */
  permissions?: Permissions;
  readOnly?: boolean;
  repos?: string[];
  expiresAt?: number;
}

export function accountVerbs(world: World) {
  const reposNamed = (names?: string[]) => names?.map((name) => world.named(name)!) ?? null;

  function deviceCode(userCode?: string) {
    const code = world.deviceCodes.findLast((each) => !userCode || each.userCode === userCode);
    if (!code) throw new Error('No such device code was asked for.');
    return code;
  }

  function mintToken(account: Account = 'maintainer', wanted: string[] | TokenOptions = {}): string {
    const options: TokenOptions = Array.isArray(wanted) ? { scopes: wanted } : wanted;
    const { scopes = ['repo', 'workflow'], readOnly, expiresAt = Infinity } = options;
    const { kind = options.permissions || options.repos || readOnly ? 'fine-grained' : 'classic' } = options;
    const { checks: _checks, ...permissions } = options.permissions ?? (readOnly ? READING : WORKING);
    const repos = reposNamed(options.repos);
    return world.addToken(world.user(account), {
      kind,
      expiresAt,
      ...(kind === 'classic'
        ? { scopes }
        : { permissions, reaches: (repo) => repos?.includes(repo) ?? true }),
    }).secret;
  }

  const verbs = {
    createAccount: async (login: Account) => void world.user(login),
    createToken: async (account?: Account, options?: string[] | TokenOptions) => mintToken(account, options),
    /** As when a fine-grained token is edited on the site. */
    grant: async (secret: string, permissions: Permissions) =>
      void Object.assign(world.tokens.get(secret)!.permissions, permissions),
    revokeToken: async (secret: string) => void world.tokens.delete(secret),

    /** A GitHub App with a new key, or with the `publicKey` of the test's own. It is installed nowhere yet. */
    async createApp(options: { slug?: string; permissions?: Permissions; publicKey?: string } = {}) {
      const { slug = 'test-app', permissions = { ...WORKING, checks: 'read' } } = options;
      const { publicKey, privateKey } = options.publicKey
        ? { publicKey: options.publicKey, privateKey: '' }
        : generateKeyPairSync('rsa', {
            modulusLength: 2048,
            publicKeyEncoding: { type: 'spki', format: 'pem' },
            privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
          });
      const id = world.nextId();
      const app: App = {
        ...{ id, slug, clientId: `Iv1.${id}`, publicKey, bot: world.user(`${slug}[bot]`) },
        permissions: { metadata: 'read', ...permissions },
        installations: [],
      };
      world.apps.push(app);
      return {
        ...{ id, slug, clientId: app.clientId, privateKey, login: app.bot.login },
        /** On all of the owner's repositories, or on those named in full. Returns the installation's id. */
        async install(owner = 'acme', repos?: string[]) {
          const installation = {
            id: world.nextId(),
            owner: world.user(owner, 'Organization'),
            repos: reposNamed(repos),
          };
          app.installations.push(installation);
          return installation.id;
        },
        async uninstall(id: number) {
          app.installations = app.installations.filter((each) => each.id !== id);
        },
      };
    },

    /** Returns its client id. */
    async createOAuthApp({ deviceFlow = true, clientId = `Ov23.${world.nextId()}` } = {}) {
      world.oauthApps.set(clientId, deviceFlow);
      return clientId;
    },
    /** What becomes of a device code: the newest, unless one is named. */
    device: {
      approve: (userCode?: string, as: Account = 'maintainer') =>
        void (deviceCode(userCode).answer = world.user(as)),
      deny: (userCode?: string) => void (deviceCode(userCode).answer = 'denied'),
      expire: (userCode?: string) => void (deviceCode(userCode).expiresAt = -Infinity),
      slowDown: (userCode?: string) => void (deviceCode(userCode).slowDown = true),
    },
  };
  return { mintToken, verbs };
}
