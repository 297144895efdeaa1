import { withoutClosing } from '../contract/references.ts';
import type { Verification } from '../contract/runs.ts';
import { findSecret } from '../git/concerns.ts';
import { copyDetector } from '../git/copied-files.ts';
import { itemById, verificationOf } from '../ledger/lookup.ts';
import { pulseOf } from '../ledger/pulses.ts';
import { inTemplate, pullTemplate, titleFor } from './conventions.ts';
import type { RunContext } from './run-context.ts';

function verificationLine(verification: Verification | null): string {
  if (!verification?.command) return 'Not verified: the repository has no verify command.';
  const where = `on a clean checkout of ${verification.sha}`;
  return verification.result === 'passed'
    ? `The verify command passed ${where}.`
    : `**The verify command failed** ${where}, and on the base branch too.`;
}

function attribution({ run, ledger, services }: RunContext): string {
  // The model's name came from inside the sandbox.
  const model = /^[\w.:/-]{1,80}$/.exec(pulseOf(ledger, run.id)?.model ?? run.model ?? '')?.[0];
  const asked = run.authority === 'owner' ? "at the maintainer's request" : 'unattended';
  return `Written by ${services.backends.labelOf(run.backend)}${model ? ` (\`${model}\`)` : ''} as ${run.role}, run by Skep ${asked}.`;
}

/** Only the issue that the run was given may be closed by its pull request, whatever the agent wrote. */
export async function pullText(context: RunContext): Promise<{ title: string; body: string }> {
  const { run, ledger, space, services } = context;
  const subjects = await space.mirror.subjects(run.baseSha!, run.headSha!);
  const listed = subjects.slice(0, 50).map((subject) => `- ${subject.slice(0, 200)}`);
  // The owner's description of a task was written for the agent, not for the forge.
  const plainTitle = run.itemId === null ? (subjects[0] ?? run.branch) : run.title;
  const { title, summary } = run.description ?? {
    title: plainTitle.slice(0, 250),
    summary: listed.join('\n'),
  };
  const text = `${title}\n${summary}`;
  const holdsCopy = (await space.copies()).some((file) => copyDetector(file)(Buffer.from(text)));
  const leaks = holdsCopy || (await findSecret(text, await services.knownSecrets()));
  const paragraphs = [
    run.itemId !== null && `Closes #${itemById(ledger, run.itemId).number}`,
    !leaks && withoutClosing(inTemplate(summary, await pullTemplate(context))),
    verificationLine(verificationOf(ledger, run.id, run.headSha)),
    ledger.settings.current.governor.attribution && attribution(context),
  ];
  return {
    title: titleFor(context, leaks ? run.branch : title),
    body: paragraphs.filter(Boolean).join('\n\n'),
  };
}
