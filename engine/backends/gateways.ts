import { SkepError } from '../contract/errors.ts';
import type { Settings } from '../contract/settings.ts';
import type { Gateway } from './access.ts';

export function resolveGateway(name: string, { gateways }: Settings, ownerEnv: NodeJS.ProcessEnv): Gateway {
  const found = gateways[name];
  if (!found?.url)
    throw new SkepError('not-found', `There is no gateway "${name}" with an address in skep.yaml.`);
  const key = found.key_env ? ownerEnv[found.key_env]?.trim() : null;
  if (found.key_env && !key)
    throw new SkepError('invalid', `${found.key_env} is not set, so the gateway "${name}" has no key.`);
  return { name, kind: found.kind, url: found.url.replace(/(\/v1)?\/*$/, ''), key: key ?? null };
}
