import type { GitConfig } from './environment.ts';
import { ownerSettings } from './runner.ts';

/** The owner's proxy and certificate settings, for all addresses or for one. */
const NETWORK_KEYS = /^http\.(.+\.)?(proxy\w*|ssl\w+|schannel\w+|pinnedpubkey|version|postbuffer)$/;

/** Settings with which git reaches `url`, sending this Authorization header there and nowhere else. */
export async function httpConfig(url: string, authorization: string): Promise<GitConfig> {
  return {
    ...(await ownerSettings(NETWORK_KEYS)),
    [`http.${url}.extraHeader`]: `Authorization: ${authorization}`,
    // Git would send the header on to wherever a redirect points.
    'http.followRedirects': 'false',
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': '90',
  };
}
