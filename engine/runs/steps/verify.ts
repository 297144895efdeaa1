import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { closedIssues } from '../../contract/references.ts';
import type { Concern, Verification } from '../../contract/runs.ts';
import { findConcerns } from '../../git/concerns.ts';
import { itemById, repoById, verificationOf } from '../../ledger/lookup.ts';
import { updatePulse } from '../../ledger/pulses.ts';
import { recordRunEvent } from '../../ledger/run-records.ts';
import { verifications } from '../../store/tables/runs.ts';
import { Checkout } from '../../workspaces/checkout.ts';
import { readCopies } from '../../workspaces/copies.ts';
import { removeFolder } from '../../workspaces/folders.ts';
import { runCommand } from '../attempts.ts';
import { verifyFailedNote } from '../prompt.ts';
import type { RunContext } from '../run-context.ts';
import { sendBack } from '../send-back.ts';

const OUTPUT_KEPT = 8_000;

function save(context: RunContext, outcome: Omit<Verification, 'at'>, text: string): Verification {
  const { ledger, run } = context;
  const verification = { ...outcome, at: ledger.now() };
  context.signal.throwIfAborted();
  ledger.store.write(() => {
    ledger.db
      .insert(verifications)
      .values({ ...verification, runId: run.id })
      .run();
    if (outcome.result !== 'skipped' && outcome.sha === run.headSha)
      updatePulse(ledger, run.id, { tests: outcome.result });
    recordRunEvent(ledger, run, { action: `verify-${outcome.result}`, text });
  });
  return verification;
}

/** In a checkout and a home of its own, so that nothing the agent left lying around can make it pass. */
async function verifyCommit(context: RunContext, sha: string, command: string): Promise<Verification> {
  const { space, services, run } = context;
  const scratch = await mkdtemp(join(space.folder, 'verify-'));
  const checkout = new Checkout(
    space,
    { scratch, checkout: join(scratch, 'checkout') },
    services.processes,
    context.signal,
  );
  const { setup, copy } = context.repoSettings;
  try {
    await checkout.create(run.branch, sha, await readCopies(copy));
    const prepared = setup ? await runCommand(context, 'setup', checkout.seat, setup) : null;
    const { code, tail } = prepared?.code
      ? prepared
      : await runCommand(context, 'verify', checkout.seat, command);
    const result = code === 0 ? 'passed' : 'failed';
    const ran = prepared?.code ? setup! : command;
    const outcome = { sha, result, command: ran, output: tail.slice(-OUTPUT_KEPT) } as const;
    return save(context, outcome, `\`${ran}\` ${result} on ${sha.slice(0, 8)}.`);
  } finally {
    // It goes with the run's folder at the latest, and is no reason to fail the run.
    await removeFolder(scratch).catch(() => {});
  }
}

/** Stop does not wait in the line. */
function inTurn(context: RunContext, work: () => Promise<Verification>): Promise<Verification> {
  const { verifySlots } = context.services;
  const { why } = context.run;
  verifySlots.concurrency = context.ledger.settings.current.limits.verifies;
  if (verifySlots.activeCount + verifySlots.pendingCount >= verifySlots.concurrency)
    context.narrate('Waits for another verification to end.');
  const began = Promise.withResolvers<void>();
  const result = verifySlots(async () => {
    began.resolve();
    context.signal.throwIfAborted();
    context.narrate(why);
    return work();
  });
  result.catch(() => {});
  return context.untilAborted(began.promise).then(() => result);
}

async function failsOnBase(context: RunContext, command: string): Promise<boolean> {
  const { id, baseSha, baseBranch } = context.run;
  const earlier = verificationOf(context.ledger, id, baseSha);
  if (earlier?.result === 'passed' && earlier.command === command) return false;
  context.narrate(`That failed. Checking whether it fails on ${baseBranch} too.`);
  return (await inTurn(context, () => verifyCommit(context, baseSha!, command))).result === 'failed';
}

/** A forge obeys closing keywords in commit messages too, once they are merged. */
async function closingConcerns({ run, ledger, space }: RunContext): Promise<Concern[]> {
  const { stdout } = await space.mirror.read(['log', '--format=%B', `${run.baseSha}..${run.headSha}`]);
  const own = run.itemId === null ? null : itemById(ledger, run.itemId).number;
  return closedIssues(stdout, repoById(ledger, run.repoId).name)
    .filter((number) => number !== own || run.description?.remaining)
    .slice(0, 20)
    .map((number) => ({
      kind: 'closes-others',
      path: null,
      detail: `A commit message would close #${number}, ${number === own ? 'of which something remains' : "which is not this run's issue"}.`,
    }));
}

/** Runs the verify command on the exact commit, then looks for what the owner must see before a push. */
export async function verify(context: RunContext): Promise<void> {
  const { baseSha, baseBranch } = context.run;
  const headSha = context.run.headSha!;
  const command = context.repoSettings.verify;
  const changed = await context.space.mirror.read([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    baseSha!,
    headSha,
  ]);
  context.noteFiles(changed.stdout.split('\0').filter(Boolean));
  const concerns: Concern[] = [];
  if (command) {
    context.narrate(`Verifying with \`${command}\` on a clean checkout.`);
    const verification = await inTurn(context, () => verifyCommit(context, headSha, command));
    if (verification.result === 'failed') {
      if (!(await failsOnBase(context, command))) {
        return sendBack(context, `\`${verification.command}\` fails`, verifyFailedNote(verification));
      }
      const detail = `\`${verification.command}\` fails on this change, and on ${baseBranch} without it.`;
      concerns.push({ kind: 'verify-failed', path: null, detail });
    }
  } else {
    const skipped = { sha: headSha, result: 'skipped', command: null, output: '' } as const;
    save(context, skipped, 'Skipped verification: the repository has no verify command.');
  }
  concerns.push(...(await closingConcerns(context)));
  const secrets = await context.services.knownSecrets();
  concerns.unshift(...(await findConcerns(context.space.mirror, baseSha!, headSha, secrets)));
  context.update({ concerns, step: 'push', intentId: null });
}
