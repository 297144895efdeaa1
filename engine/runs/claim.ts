import { randomBytes, randomUUID } from 'node:crypto';
import { SkepError } from '../contract/errors.ts';
import type { Role } from '../contract/settings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { settingsOfRepo } from '../ledger/lookup.ts';
import { recordRunEvent } from '../ledger/run-records.ts';
import { startObstacle } from '../policy/eligibility.ts';
import { isLive, isReworking } from '../policy/obstacles.ts';
import type { Item } from '../store/tables/items.ts';
import type { Repo } from '../store/tables/repos.ts';
import { runs } from '../store/tables/runs.ts';
import { mustConfine } from './open-space.ts';
import type { RunServices } from './services.ts';

const ROLE: Role = 'scanner';

/** Why this run, or a new one, may not take the item. */
export function claimObstacle(
  ledger: Ledger,
  claimant: { id?: string; itemId: number | null; anyway: boolean },
): string | null {
  if (claimant.itemId === null) return null;
  const facts = ledger.facts.factsOf(claimant.itemId);
  const holder = facts.run && isLive(facts.run.state) ? facts.run.id : null;
  if (holder !== null && holder !== claimant.id) return `Run ${holder} already has ${facts.item.ref}.`;
  return facts.pull && isReworking(facts) ? null : startObstacle(facts, claimant.anyway);
}

/** Refuses at the click what would only fail a moment later. Returns the backend that will do the work. */
export async function preflight(services: RunServices, repo: Repo): Promise<string> {
  const { id } = services.backends.assign(ROLE, settingsOfRepo(services.ledger, repo));
  const [status] = await Promise.all([services.backends.get(id).status(), mustConfine(services, repo, id)]);
  if (status.state === 'ready') return id;
  const install =
    status.state === 'missing' && status.installCommand ? ` Install it with: ${status.installCommand}` : '';
  throw new SkepError('unavailable', `${status.label} is not ready. ${status.detail}${install}`);
}

/** Storing the run is the claim. */
export async function claim(
  services: RunServices,
  repo: Repo,
  work: { issue: Item; anyway: boolean } | { task: string },
): Promise<string> {
  const { ledger } = services;
  const backend = await preflight(services, repo);
  const id = randomBytes(5).toString('hex');
  const subject =
    'issue' in work
      ? {
          itemId: work.issue.id,
          anyway: work.anyway,
          title: work.issue.title,
          branch: `skep/${work.issue.number}-${id}`,
        }
      : {
          itemId: null,
          anyway: false,
          title: work.task.split(/\r?\n/)[0]!.slice(0, 120),
          task: work.task,
          branch: `skep/task-${id}`,
        };
  const obstacle = claimObstacle(ledger, subject);
  if (obstacle) throw new SkepError('refused', obstacle);
  ledger.store.write(() => {
    const run = ledger.db
      .insert(runs)
      .values({
        ...subject,
        id,
        repoId: repo.id,
        role: ROLE,
        backend,
        authority: 'owner',
        state: 'queued',
        step: 'prepare',
        why: 'Starting.',
        sessionId: randomUUID(),
        createdAt: ledger.now(),
      })
      .returning()
      .get();
    recordRunEvent(ledger, run, { actor: 'owner', action: 'claimed', text: `Started run ${id}.` });
  });
  return id;
}
