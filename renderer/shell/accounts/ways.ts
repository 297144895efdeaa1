import type { ServerKind, SignInMethod, SignInOffer } from '#contract/accounts.ts';

export type Way = SignInMethod['by'] | 'device';

export interface WayChoice {
  way: Way;
  label: string;
  /** Why it cannot be used here. */
  obstacle: string | null;
}

function ghObstacle({ gh, url }: SignInOffer): string | null {
  return gh.installed
    ? null
    : `The gh command is not installed. Install it and sign it in to ${new URL(url).host}.`;
}

/** In the order in which they are suggested. */
export function waysFor(kind: ServerKind, offer: SignInOffer | null): WayChoice[] {
  const noKeychain = offer?.keychainProblem ? `${offer.keychainProblem} Choose another way.` : null;
  const token: WayChoice = { way: 'token', label: 'Paste a token', obstacle: noKeychain };
  const variable: WayChoice = { way: 'variable', label: 'Token variable', obstacle: null };
  if (kind === 'gitea') return [token, variable];
  const device: WayChoice = { way: 'device', label: 'Browser', obstacle: noKeychain };
  return [
    { way: 'gh', label: 'gh command', obstacle: offer && ghObstacle(offer) },
    ...(offer?.hasClientId ? [device] : []),
    token,
    variable,
    { way: 'app', label: 'GitHub App', obstacle: null },
  ];
}

export function suggestedWay(ways: WayChoice[], offer: SignInOffer | null): Way {
  return ways.find(({ way, obstacle }) => !obstacle && (way !== 'gh' || !offer || offer.gh.login))!.way;
}

export function tokenPage(kind: ServerKind, url: string): string {
  return kind === 'github'
    ? `${url}/settings/tokens/new?scopes=repo,workflow&description=Skep`
    : `${url}/user/settings/applications`;
}
