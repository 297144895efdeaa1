import type { ImageHost } from '../forge.ts';
import type { GitHubClient } from './client.ts';

/** Today's form, the one before it, and Enterprise Server's. */
const UPLOAD =
  /^\/(user-attachments\/assets|[\w.-]+\/[\w.-]+\/assets\/\d+|storage\/user\/\d+\/files)\/[0-9a-f-]{36}$/;
const OLDER_STORES = [
  'https://user-images.githubusercontent.com',
  'https://private-user-images.githubusercontent.com',
];

export function githubImageHost(client: GitHubClient): ImageHost {
  const { transport } = client;
  const { origin } = new URL(transport.options.settings.url);
  const stores = origin === 'https://github.com' ? OLDER_STORES : [];
  return {
    origin,
    authorization: async () => `token ${await transport.token(client.repo)}`,
    locate(source) {
      const named = URL.parse(source);
      if (!named) return null;
      if (stores.includes(named.origin)) return new URL(`${named.origin}${named.pathname}${named.search}`);
      return named.origin === origin && UPLOAD.test(named.pathname) ? new URL(named.pathname, origin) : null;
    },
  };
}
