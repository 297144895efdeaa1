import { and, eq } from 'drizzle-orm';
import { withoutClosing } from '../contract/references.ts';
import type { Verification } from '../contract/runs.ts';
import { findSecret } from '../git/concerns.ts';
import { copyDetector } from '../git/copied-files.ts';
import { creditFor } from '../git/credit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, verificationOf } from '../ledger/lookup.ts';
import { pulseOf } from '../ledger/pulses.ts';
import { attempts } from '../store/tables/runs.ts';
import { inTemplate, pullTemplate, titleFor } from './conventions.ts';
import type { RunContext } from './run-context.ts';

function verificationLine(verification: Verification | null): string {
  if (!verification?.command) return 'Not verified: the repository has no verify command.';
  const where = `on a clean checkout of ${verification.sha}`;
  return verification.result === 'passed'
    ? `The verify command passed ${where}.`
    : `**The verify command failed** ${where}, and on the base branch too.`;
}

function hasHadAgent({ db }: Ledger, runId: string): boolean {
  const turn = and(eq(attempts.runId, runId), eq(attempts.kind, 'agent'));
  return db.select({ marker: attempts.marker }).from(attempts).where(turn).get() !== undefined;
}

/** The trailers go last, from where a squash merge takes them. */
async function adoptionText({
  run,
  ledger,
  space,
}: RunContext): Promise<{ thanks: string; trailers: string } | null> {
  if (run.adopts === null || run.adoptedSha === null) return null;
  const { number, author } = itemById(ledger, run.adopts);
  return {
    thanks: `This carries on #${number} by @${author}, whose commits are kept as they were.`,
    trailers: withoutClosing((await creditFor(space.mirror, run.baseSha!, run.adoptedSha)).join('\n')),
  };
}

function attribution({ run, ledger, services }: RunContext): string {
  // The model's name came from inside the sandbox.
  const model = /^[\w.:/-]{1,80}$/.exec(pulseOf(ledger, run.id)?.model ?? run.model ?? '')?.[0];
  const asked = run.authority === 'owner' ? "at the maintainer's request" : 'unattended';
  if (!hasHadAgent(ledger, run.id)) return `Made by Skep ${asked}.`;
  return `Written by ${services.backends.labelOf(run.backend)}${model ? ` (\`${model}\`)` : ''} as ${run.role}, run by Skep ${asked}.`;
}

/** Only the issue that the run was given may be closed by its pull request, whatever the agent wrote. */
export async function pullText(context: RunContext): Promise<{ title: string; body: string }> {
  const { run, ledger, space, services } = context;
  const subjects = await space.mirror.subjects(run.baseSha!, run.headSha!);
  const listed = subjects.slice(0, 50).map((subject) => `- ${subject.slice(0, 200)}`);
  // The owner's description of a task was written for the agent, not for the forge.
  const plainTitle = run.itemId === null ? (subjects[0] ?? run.branch) : run.title;
  const { title, summary, remaining } = run.description ?? {
    title: plainTitle.slice(0, 250),
    summary: listed.join('\n'),
  };
  const text = [title, summary, remaining].join('\n');
  const holdsCopy = (await space.copies()).some((file) => copyDetector(file)(Buffer.from(text)));
  const leaks = holdsCopy || (await findSecret(text, await services.knownSecrets()));
  const adoption = await adoptionText(context);
  const paragraphs = [
    run.itemId !== null && `${remaining ? 'Refs' : 'Closes'} #${itemById(ledger, run.itemId).number}`,
    adoption?.thanks,
    !leaks && withoutClosing(inTemplate(summary, await pullTemplate(context))),
    !leaks && remaining && `## What remains\n\n${withoutClosing(remaining)}`,
    verificationLine(verificationOf(ledger, run.id, run.headSha)),
    ledger.settings.current.governor.attribution && attribution(context),
    adoption?.trailers,
  ];
  return {
    title: titleFor(context, leaks ? run.branch : title),
    body: paragraphs.filter(Boolean).join('\n\n'),
  };
}
