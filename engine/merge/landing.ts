import { difference, intersection } from 'es-toolkit';
import { record } from '../ledger/audit.ts';
import { findBase, updateBase } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem } from '../ledger/lookup.ts';
import { FIRST_CHECK_MS } from '../policy/clearance.ts';
import { failedChecks } from '../policy/obstacles.ts';
import { workRulesOf } from '../policy/work-rules.ts';
import type { Landing } from '../store/tables/merging.ts';
import type { Line } from './cars.ts';
import { numbersOf, type Pass } from './pass.ts';

/** Some checks never finish. */
const LONGEST_WAIT_MS = 2 * 60 * 60_000;

type Health = { is: 'green' } | { is: 'red' | 'unknown'; why: string };

async function checksHealth({ ledger, remote, base }: Pass, landing: Landing): Promise<Health> {
  const failing = difference(failedChecks(base.checks), landing.failing);
  const isOurs = base.sha === landing.after || base.stopped !== null || failing.length === 0;
  // Someone has pushed since, so it is only the merges' doing if it failed before that too.
  const blamed = isOurs
    ? failing
    : intersection(failing, failedChecks(await remote.forge.checks(landing.after!)));
  if (blamed.length > 0) return { is: 'red', why: `${blamed.join(', ')} failed` };
  const waited = ledger.now() - landing.at;
  const isPending =
    base.checks.some(({ state }) => state === 'pending') &&
    (waited < LONGEST_WAIT_MS || base.stopped !== null);
  const isUnreported =
    base.checks.length === 0 &&
    landing.hadChecks &&
    (waited < FIRST_CHECK_MS.possible || base.stopped !== null);
  return isPending || isUnreported
    ? { is: 'unknown', why: `Waits for the checks of ${base.branch}.` }
    : { is: 'green' };
}

/** As a rule the base is now just what was tested, and this runs nothing. */
async function verifyHealth(pass: Pass, { byTrain, before }: Landing): Promise<Health> {
  const { ledger, repo, tester, base, remote, signal } = pass;
  if (!byTrain || !repo.verify || !workRulesOf(ledger.settings.current, repo.name).train.test)
    return { is: 'green' };
  if (!tester.known(base.tree)) pass.say(`Testing ${base.branch} as it is now.`);
  const { passed, command } = await tester.test(base, [], signal);
  const passedBefore = async (): Promise<boolean> =>
    (await tester.test({ sha: before, tree: await remote.mirror.treeOf(before) }, [], signal)).passed;
  return passed || !(base.stopped || (await passedBefore()))
    ? { is: 'green' }
    : { is: 'red', why: `\`${command}\` failed` };
}

export function resumeTrain(
  ledger: Ledger,
  { repoId, branch }: Line,
  actor: 'owner' | 'skep',
  text: string,
): void {
  ledger.store.write(() => {
    updateBase(ledger, repoId, branch, { landing: null, stopped: null });
    record(ledger, { actor, action: 'train.resumed', repoId, text });
  });
}

/** Follows what was merged until the base is known to be green. Returns why nothing more may be merged yet. */
export async function watchLanding(pass: Pass): Promise<string | null> {
  const { ledger, line, base } = pass;
  const { repoId, branch } = line;
  if (!base.landing) return null;
  const pulls = base.landing.pulls.filter((number) => findItem(ledger, repoId, number)?.state === 'merged');
  const landing = { ...base.landing, pulls, after: base.landing.after ?? base.sha };
  updateBase(ledger, repoId, branch, { landing: pulls.length > 0 ? landing : null });
  if (pulls.length === 0) return null;

  const checked = await checksHealth(pass, landing);
  const verified = checked.is === 'red' ? checked : await verifyHealth(pass, landing);
  const health = verified.is === 'red' ? verified : checked;
  // The owner has merged something, or resumed the train, in the meantime.
  if (findBase(ledger, repoId, branch)!.landing?.at !== landing.at) return `Looks at ${branch} again.`;
  if (health.is === 'green') {
    if (base.stopped)
      resumeTrain(ledger, line, 'skep', `${branch} is green again, so its merge train goes on.`);
    else updateBase(ledger, repoId, branch, { landing: null });
    return null;
  }
  // While it stands still, the derivation lets nothing aboard but the revert.
  if (base.stopped) return null;
  if (health.is === 'unknown') return health.why;
  const why = `${health.why} on ${branch} after ${numbersOf(pulls)} ${pulls.length > 1 ? 'were' : 'was'} merged.`;
  ledger.store.write(() => {
    updateBase(ledger, repoId, branch, { stopped: { why, sha: base.sha } });
    record(ledger, {
      actor: 'skep',
      action: 'train.stopped',
      repoId,
      text: `The merge train has stopped. ${why}`,
    });
  });
  return why;
}
