import type { Settings } from '../contract/settings.ts';

const SECRET_NAME = /(^|_)(TOKEN|KEY|APIKEY|SECRET|PASSWORD|CREDENTIALS?)$/i;
/** Long, in one piece, and neither a path nor an address. */
const SECRET_SHAPE = /^(?![/~.]|\w+:\/\/)\S{12,}$/;

/** The values that a process's environment names as secrets. */
export function secretsIn(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && SECRET_SHAPE.test(value) ? value : [],
  );
}

/** The values that must never leave in a commit or a comment: forge tokens, and the keys that agents may be handed. */
export function knownSecrets(
  { forges, backends, gateways, push }: Settings,
  ownerEnv: NodeJS.ProcessEnv,
): string[] {
  const configured = Object.values(backends);
  const named = [ownerEnv, ...configured.map(({ env }) => env)]
    .flatMap((env) => Object.entries(env))
    .flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : undefined));
  const handedOn = configured.flatMap(({ pass_env }) =>
    pass_env.filter((name) => !/MODEL$/i.test(name)).map((name) => ownerEnv[name]),
  );
  const tokens = [...Object.values(forges), push].map(({ token_env }) => token_env && ownerEnv[token_env]);
  const keys = Object.values(gateways).map(({ key_env }) => key_env && ownerEnv[key_env]);
  const values = [...named, ...handedOn, ...tokens, ...keys].map((value) => value?.trim() ?? '');
  return [...new Set(values.filter((value) => SECRET_SHAPE.test(value)))];
}
