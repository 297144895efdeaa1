import { expandTilde } from '../config/home.ts';
import type { RepoSettings } from '../contract/settings.ts';
import { ownerSettings, type Identity } from '../git/runner.ts';

export const FALLBACK_IDENTITY: Identity = { name: 'Skep', email: 'skep@localhost' };

/** The owner's own clone, whose git settings outrank their global ones. */
export function ownerFolder({ path }: Pick<RepoSettings, 'path'>): string | undefined {
  return path && expandTilde(path);
}

/** Who commits in this repository: its settings, completed by the owner's git identity. Null if neither says. */
export async function commitIdentity(
  repo: Pick<RepoSettings, 'path'> & { commit?: Partial<Identity> },
): Promise<Identity | null> {
  const owner = await ownerSettings(/^user\.(name|email)$/, ownerFolder(repo));
  const name = repo.commit?.name ?? owner['user.name']?.at(-1);
  const email = repo.commit?.email ?? owner['user.email']?.at(-1);
  return name && email ? { name, email } : null;
}
