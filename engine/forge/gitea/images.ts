import type { ImageHost } from '../forge.ts';
import type { GiteaClient } from './client.ts';

/** Gitea's editor has written these with and without a leading slash, a repository and the server's address. */
const UPLOAD = /(?:^|\/)attachments\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/;

export function giteaImageHost(client: GiteaClient): ImageHost {
  const { url } = client.server;
  const { origin } = new URL(url);
  return {
    origin,
    authorization: async () => `token ${await client.token()}`,
    locate(source) {
      const named = URL.parse(source, `${url}/`);
      const id = named?.origin === origin && UPLOAD.exec(named.pathname)?.[1];
      return id ? new URL(`${url}/attachments/${id}`) : null;
    },
  };
}
