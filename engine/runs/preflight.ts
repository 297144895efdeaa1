import type { HealthCheck } from '../contract/shared.ts';
import { messageOf, SkepError } from '../contract/errors.ts';
import type { Preflight } from '../contract/runs.ts';
import { repoById, settingsOfRepo } from '../ledger/lookup.ts';
import { wayToStart } from '../policy/governor/decide.ts';
import type { GovernorState } from '../policy/governor/state.ts';
import type { Repo } from '../store/tables/repos.ts';
import type { Run } from '../store/tables/runs.ts';
import { claimObstacle } from './claim.ts';
import { mustConfine } from './open-space.ts';
import { recipeSkip } from './recipes/history.ts';
import type { RunServices } from './services.ts';
import type { Work } from './work.ts';

type Result = Pick<HealthCheck, 'state' | 'detail'>;

/** Returns how the backend pays. */
async function requireBackend({ backends }: RunServices, id: string): Promise<string> {
  const { state, label, detail, installCommand } = await backends.get(id).status({ version: false });
  if (state === 'ready') return detail;
  const install = state === 'missing' && installCommand ? ` Install it with: ${installCommand}` : '';
  throw new SkepError('unavailable', `${label} is not ready. ${detail}${install}`);
}

/** Refuses at the click what would only fail a moment later. */
export async function requireReady(services: RunServices, repo: Repo, backend: string): Promise<void> {
  await Promise.all([requireBackend(services, backend), mustConfine(services, repo, backend)]);
}

/** A run that goes back to work follows its role's settings as they are now, unless the owner chose for it. */
export async function backendToResume(services: RunServices, run: Run): Promise<string> {
  const repo = repoById(services.ledger, run.repoId);
  const chosen = run.backendPinned ? run.backend : undefined;
  const { id } = services.backends.assign(run.role, settingsOfRepo(services.ledger, repo), chosen);
  await requireReady(services, repo, id);
  return id;
}

async function check(id: string, label: string, look: () => Result | Promise<Result>): Promise<HealthCheck> {
  const common = { id, label, remedy: null, command: null };
  try {
    return { ...common, ...(await look()) };
  } catch (error) {
    return { ...common, state: 'failed', detail: messageOf(error) };
  }
}

function reasonToWait(state: GovernorState, work: Work): string | null {
  const repo = state.repos.find(({ id }) => id === work.repo.id);
  const way = repo && wayToStart(state, repo, { ...work, authority: 'owner', step: 'prepare' }, 0);
  return typeof way === 'object' ? way.why : null;
}

export async function preflight(services: RunServices, work: Work): Promise<Preflight> {
  const { ledger, remotes } = services;
  const { repo, issue, recipe, backend } = work;
  const isReport = recipe?.outcome === 'report';
  const refusal = issue && claimObstacle(ledger, { itemId: issue.id, anyway: true });
  const waits = reasonToWait(services.governorState(), work);
  const { verify } = settingsOfRepo(ledger, repo);
  const checks = await Promise.all([
    check('backend', 'Agent', async () => ({ state: 'ok', detail: await requireBackend(services, backend) })),
    check('sandbox', 'Sandbox', async () =>
      (await mustConfine(services, repo, backend))
        ? { state: 'ok', detail: 'The agent runs confined.' }
        : { state: 'warning', detail: 'The agent runs with all of your own access.' },
    ),
    check('forge', 'Repository', async () => {
      const { canPush, viewer } = await remotes.of(repo).describe();
      if (canPush || isReport)
        return { state: 'ok', detail: `Skep can ${canPush ? 'push to' : 'read'} ${repo.name}.` };
      return {
        state: 'failed',
        detail: `${viewer} may not push to this repository. Use a token with write access.`,
      };
    }),
    ...(isReport
      ? []
      : [
          check('verify', 'Verification', () =>
            verify
              ? { state: 'ok', detail: `The change must pass \`${verify}\`.` }
              : {
                  state: 'warning',
                  detail: 'The repository has no verify command, so nothing tests the change.',
                },
          ),
        ]),
    ...(refusal ? [check('issue', 'Issue', () => ({ state: 'failed', detail: refusal }))] : []),
    ...(waits ? [check('queue', 'Queue', () => ({ state: 'warning', detail: waits }))] : []),
  ]);
  if (checks.some(({ state }) => state === 'failed')) return { checks, skip: null };
  const skip = issue
    ? claimObstacle(ledger, { itemId: issue.id, anyway: false })
    : recipe && (await recipeSkip(services, repo, recipe.id));
  return { checks, skip };
}
