import { join } from 'node:path';
import { and, eq, gt, ne, or } from 'drizzle-orm';
import { SkepError } from '../contract/errors.ts';
import type { Write } from '../contract/intents.ts';
import type { Queued } from '../contract/tools.ts';
import { findSecret } from '../git/concerns.ts';
import { copyDetector } from '../git/copied-files.ts';
import { asksYes, REJECTED } from '../ledger/approvals.ts';
import { submit } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isUnattended } from '../policy/governor/attendance.ts';
import type { Services } from '../services/services.ts';
import { intents, type Intent } from '../store/tables/intents.ts';
import type { Run } from '../store/tables/runs.ts';
import { recordedCopies } from '../workspaces/copies.ts';

/** An agent in a loop must not bury a repository under the owner's name. */
const LIMITS = {
  comment: { most: 10, what: 'post at most 10 comments' },
  'add-label': { most: 5, what: 'ask for at most 5 labels' },
  'open-issue': { most: 3, what: 'file at most 3 issues' },
};

const DAY_MS = 24 * 60 * 60_000;

/** What the owner turned down has used up its place, or an agent could keep asking. */
const COUNTS = and(
  eq(intents.actor, 'agent'),
  or(ne(intents.state, 'refused'), eq(intents.reason, REJECTED)),
);

function filedLately({ db, now }: Ledger): number {
  const lately = db
    .select({ write: intents.write })
    .from(intents)
    .where(and(COUNTS, gt(intents.createdAt, now() - DAY_MS)))
    .all();
  return lately.filter(({ write }) => write.kind === 'open-issue').length;
}

export async function refuseSecrets({ knownSecrets, home }: Services, run: Run, text: string): Promise<void> {
  const copies = await recordedCopies(join(home.runs, run.id, 'copies.json'));
  const copied = copies.find((file) => copyDetector(file)(Buffer.from(text)));
  const secret = copied ? `the contents of ${copied.path}` : await findSecret(text, await knownSecrets());
  if (secret) throw new SkepError('refused', `Not posted, because it seems to hold a secret: ${secret}.`);
}

function replyAbout(ledger: Ledger, { id, state, reason }: Intent): Queued {
  if (reason === REJECTED) throw new SkepError('refused', 'The maintainer rejected that. Do not ask again.');
  if (state === 'refused') throw new SkepError('refused', reason!);
  if (!asksYes(ledger, id)) return { queued: true };
  return {
    queued: true,
    waits: "It waits for the maintainer's yes. Carry on without it, and do not ask again.",
  };
}

/** Through the gate, with the rights of the run. Asking twice for the same thing does it once. */
export async function submitForAgent(
  services: Services,
  run: Run,
  write: Extract<Write, { kind: keyof typeof LIMITS }>,
): Promise<Queued> {
  const { ledger } = services;
  const { id: runId, itemId, repoId, authority } = run;
  if (write.kind === 'open-issue' && (run.role === 'sec-check' || run.recipe === 'security'))
    throw new SkepError('refused', 'An issue could publish a vulnerability. Record a finding instead.');
  await refuseSecrets(services, run, Object.values(write).join('\n'));
  const earlier = ledger.db
    .select()
    .from(intents)
    .where(and(eq(intents.runId, runId), COUNTS))
    .all()
    .filter((intent) => intent.write.kind === write.kind);
  const same = earlier.find((intent) => JSON.stringify(intent.write) === JSON.stringify(write));
  if (same) return replyAbout(ledger, same);
  const { most, what } = LIMITS[write.kind];
  if (earlier.length >= most) throw new SkepError('refused', `A run may ${what}.`);
  if (
    write.kind === 'open-issue' &&
    isUnattended(run) &&
    filedLately(ledger) >= ledger.settings.current.limits.own_issues
  )
    throw new SkepError(
      'refused',
      'Agents have filed as many issues as a day allows. Record a finding instead.',
    );
  return replyAbout(ledger, submit(ledger, { write, actor: 'agent', authority, repoId, itemId, runId }));
}
