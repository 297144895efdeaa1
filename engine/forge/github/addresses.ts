import type { ForgeSettings } from '../../contract/settings.ts';

type Located = Pick<ForgeSettings, 'url'>;

/** Where the REST API is. GitHub's own clouds keep it on a host of its own, and Enterprise Server below /api/v3. */
export function apiUrlOf({ url }: Located): string {
  const host = new URL(url).host.replace(/^(www|api)\./, '');
  if (host === 'github.com' || /^[\w-]+\.ghe\.com$/.test(host)) return `https://api.${host}`;
  return `${url.replace(/\/+$/, '')}/api/v3`;
}

export function graphqlUrlOf(settings: Located): string {
  return `${apiUrlOf(settings).replace(/\/v3$/, '')}/graphql`;
}
