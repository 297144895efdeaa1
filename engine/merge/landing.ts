import { difference, intersection } from 'es-toolkit';
import { record } from '../ledger/audit.ts';
import { findBase, updateBase } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItem } from '../ledger/lookup.ts';
import { nextBatchMove } from '../policy/bisect.ts';
import { FIRST_CHECK_MS, STALL_MS } from '../policy/clearance.ts';
import { failedChecks } from '../policy/obstacles.ts';
import { workRulesOf } from '../policy/work-rules.ts';
import { readBase } from '../remotes/read-base.ts';
import type { Landing } from '../store/tables/merging.ts';
import { carsOn, type Line } from './cars.ts';
import { buildChain } from './chain.ts';
import { numbersOf, type Pass } from './pass.ts';
import type { Result } from './tester.ts';

type Health = { is: 'green' } | { is: 'unknown' } | { is: 'red'; failed: string[]; what: string };

function canVerify({ ledger, repo }: Pass, { byTrain }: Landing): boolean {
  return byTrain && Boolean(repo.verify) && workRulesOf(ledger.settings.current, repo.name).train.test;
}

/** The commit that the last merge made. Someone may have pushed on top of it since. */
async function commitOf({ remote, base }: Pass, { tree, before }: Landing): Promise<string> {
  if (base.tree === tree) return base.sha;
  const { stdout } = await remote.mirror.read([
    'log',
    '--first-parent',
    '--format=%H %T',
    `${before}..${base.sha}`,
  ]);
  return (
    stdout
      .split('\n')
      .find((line) => line.endsWith(` ${tree}`))
      ?.split(' ')[0] ?? base.sha
  );
}

async function checksHealth(
  { ledger, remote, base }: Pass,
  landing: Landing,
  after: string,
): Promise<Health> {
  const checks = after === base.sha ? base.checks : await remote.forge.checks(after);
  const waited = ledger.now() - landing.at;
  // A newer push often cancels the checks of this one, so they count only if the tip fails them too.
  const failed = difference(failedChecks(checks), landing.failing);
  const confirmed = intersection(failed, failedChecks(base.checks));
  if (confirmed.length > 0) return { is: 'red', failed: confirmed, what: confirmed.join(', ') };
  const isPending = [...checks, ...base.checks.filter(({ name }) => failed.includes(name))].some(
    ({ state }) => state === 'pending',
  );
  const isUnreported = landing.expects.some((name) => !checks.some((check) => check.name === name));
  return (isPending && waited < STALL_MS) || (isUnreported && waited < FIRST_CHECK_MS.possible)
    ? { is: 'unknown' }
    : { is: 'green' };
}

/** As a rule the merges have left just what was tested, and this runs nothing. */
async function verifyHealth(pass: Pass, landing: Landing, after: string): Promise<Health> {
  const { tester, remote, signal, base } = pass;
  async function test(sha: string): Promise<Result> {
    const tree = await remote.mirror.treeOf(sha);
    if (!tester.known(tree)) pass.say(`Testing ${base.branch} after its merges.`);
    return tester.test({ sha, tree }, [], signal);
  }
  const result = canVerify(pass, landing) ? await test(after) : null;
  const isToBlame = result?.passed === false && (await test(landing.before)).passed;
  return isToBlame ? { is: 'red', failed: [], what: `\`${result.command}\`` } : { is: 'green' };
}

/** A batch that a refusal, a pause or a restart interrupted still leads from this base to files that have passed. */
async function isMidBatch({ ledger, remote, line, base, tester }: Pass): Promise<boolean> {
  const cars = carsOn(ledger, line);
  if (!cars[0] || tester.known(base.tree)) return false;
  const chain = await buildChain(ledger, remote.mirror, line, {
    base,
    cars,
    most: cars[0].facts.work.train.batch,
  });
  if ('heldBack' in chain) return false;
  return nextBatchMove(chain.map(({ tree }) => tester.known(tree)?.passed ?? null)).do === 'merge';
}

/** A check that is absent or skipped has not passed. */
async function isMended(pass: Pass, landing: Landing, failed: string[]): Promise<boolean> {
  const { base, tester, signal } = pass;
  const hasPassed = (name: string): boolean =>
    base.checks.some((check) => check.name === name && check.state === 'passed');
  if (!failed.every(hasPassed) || difference(failedChecks(base.checks), landing.failing).length > 0)
    return false;
  return !canVerify(pass, landing) || (await tester.test(base, [], signal)).passed;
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

function stopTrain(
  { ledger, line, base }: Pass,
  pulls: number[],
  { what, failed }: Extract<Health, { is: 'red' }>,
): string {
  const why = `${what} failed on ${line.branch} after ${numbersOf(pulls)} ${pulls.length > 1 ? 'were' : 'was'} merged.`;
  ledger.store.write(() => {
    updateBase(ledger, line.repoId, line.branch, { stopped: { why, failed, sha: base.sha } });
    record(ledger, {
      actor: 'skep',
      action: 'train.stopped',
      repoId: line.repoId,
      text: `The merge train has stopped. ${why}`,
    });
  });
  return why;
}

/** Follows what was merged until the base is known to be green. Returns why nothing more may be merged yet. */
export async function watchLanding(pass: Pass): Promise<string | null> {
  const { ledger, line, base } = pass;
  const { repoId, branch } = line;
  const { landing, stopped } = base;
  if (!landing) return null;
  // The owner may merge something, or resume the train, during any wait here.
  const isOvertaken = (): boolean => findBase(ledger, repoId, branch)!.landing?.at !== landing.at;
  const AGAIN = `Looks at ${branch} again.`;
  if (stopped) {
    if ((await isMended(pass, landing, stopped.failed)) && !isOvertaken())
      resumeTrain(ledger, line, 'skep', `${branch} is green again, so its merge train goes on.`);
    // While it stands still, the derivation lets nothing aboard but the revert.
    return null;
  }
  const named = landing.pulls.flatMap((number) => findItem(ledger, repoId, number) ?? []);
  if (named.some(({ state, pull }) => state === 'open' && pull?.queued)) return null;
  const pulls = named.filter(({ state }) => state === 'merged').map(({ number }) => number);
  if (landing.after === null || pulls.length === 0) {
    // A merge that the forge made by itself may be newer than the base that was read.
    const isRead = base.tree === landing.tree;
    const fresh = isRead ? base : await readBase(ledger, pass.remote, branch);
    const after = await commitOf({ ...pass, base: fresh }, landing);
    if (isOvertaken()) return AGAIN;
    const known = pulls.length > 0 ? { ...landing, pulls, after, at: ledger.now() } : null;
    updateBase(ledger, repoId, branch, { landing: known });
    return isRead ? watchLanding({ ...pass, base: { ...base, landing: known } }) : AGAIN;
  }

  const checked = await checksHealth(pass, landing, landing.after);
  const goesOn = checked.is !== 'red' && canVerify(pass, landing) && (await isMidBatch(pass));
  const verified =
    checked.is === 'red' || goesOn ? checked : await verifyHealth(pass, landing, landing.after);
  if (isOvertaken()) return AGAIN;
  if (verified.is === 'red') return stopTrain(pass, pulls, verified);
  if (checked.is === 'unknown') return `Waits for the checks of ${branch}.`;
  // It stays on record, so that the base is verified if the rest of the batch never comes.
  if (!goesOn) updateBase(ledger, repoId, branch, { landing: null });
  return null;
}
