import { assignmentOf, fallbacksOf } from '../policy/assignment.ts';
import { roleNames } from '../contract/roles.ts';
import type { RepoSettings } from '../contract/settings.ts';
import { REVIEWER } from '../policy/reviews.ts';
import type { Services } from '../services/services.ts';
import { backendHolds } from '../store/tables/agents.ts';

/**
 * One model tends to miss its own mistakes, so another is preferred. It must be one that the owner has named or
 * signed in to here: a key that happens to be in their environment is no leave to send their code elsewhere.
 */
export async function reviewerFor(
  { ledger, backends }: Services,
  repo: RepoSettings,
  authors: string | null,
): Promise<string> {
  const settings = ledger.settings.current;
  const usual = assignmentOf(settings, REVIEWER, repo).id;
  if (repo.backend || settings.agents[REVIEWER]?.backend) return usual;
  if (usual !== authors && (await backends.get(usual).status({ version: false })).state === 'ready')
    return usual;
  const named = [
    ...Object.keys(settings.backends),
    ...roleNames(settings).flatMap((role) => [
      assignmentOf(settings, role).id,
      ...fallbacksOf(settings, role),
    ]),
  ];
  const held = ledger.db
    .select()
    .from(backendHolds)
    .all()
    .map(({ backend }) => backend);
  const others = (await backends.statuses({ version: false })).filter(
    ({ id }) => id !== authors && !held.includes(id),
  );
  return (
    others.find(({ id, state, isSignedIn }) => state === 'ready' && (isSignedIn || named.includes(id)))?.id ??
    authors ??
    usual
  );
}
