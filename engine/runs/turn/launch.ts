import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Backend, Launch } from '../../backends/backend.ts';
import { rolePrompt } from '../../config/role-prompt.ts';
import { onlyReads } from '../../contract/recipes.ts';
import { trustedTextOf } from '../../ledger/trusted-text.ts';
import type { ProcessSpec } from '../../terminal/processes.ts';
import { gitToProtect } from '../../workspaces/editing.ts';
import { attachmentFolder, attachmentsNote, attachTicked } from '../attachments.ts';
import { conventionNotes } from '../conventions.ts';
import { gatherGuidance } from '../guidance.ts';
import { buildPrompt, carryOn } from '../prompt.ts';
import { followUpsToTell } from '../queue.ts';
import type { RunContext } from '../run-context.ts';
import { changeNote } from '../steps/review.ts';
import { rightNote, surveyNotes } from './role-notes.ts';

/** Writes the prompt, and has the backend say what to start. */
export async function prepareLaunch(
  context: RunContext,
  backend: Backend,
  token: string,
): Promise<{ spec: ProcessSpec; follow: Launch['follow'] }> {
  const { run, space, services, repoSettings, ledger } = context;
  const { role, outcome } = run;
  const isReview = outcome === 'review';
  const followUps = followUpsToTell(ledger, run);
  const text = trustedTextOf(ledger, run);
  const [instructions, conventions, guidance, port] = await Promise.all([
    rolePrompt(services.installation, ledger.settings.current, role, outcome),
    outcome === 'change' ? conventionNotes(context) : [],
    gatherGuidance(context, backend.readsItself),
    services.agentPort(),
  ]);
  const attached = attachmentFolder(services.home, run.id);
  const files = await attachTicked(services, run);
  const attachments = existsSync(attached) ? attachmentsNote(attached, files) : null;
  const verify = outcome === 'change' ? (repoSettings.verify ?? null) : null;
  const notes = [
    rightNote(run, repoSettings.level ?? ledger.settings.current.level),
    ...conventions,
    ...(isReview ? [changeNote(run)] : []),
    ...guidance.sections,
    ...surveyNotes(ledger, run, repoSettings.name),
  ];
  const request = run.itemId === null || isReview ? null : run.task;
  await writeFile(
    space.promptFile,
    buildPrompt({ isReview, instructions, verify, notes, text, request, attachments, followUps }),
  );

  const serverUrl = `http://127.0.0.1:${port}`;
  const { model, effort } = services.backends.assign(role, repoSettings, run.backend);
  const { argv, env, access, follow } = await backend.launch({
    workspace: space.work.checkout,
    runFolder: space.folder,
    promptFile: space.promptFile,
    followUp:
      run.turns === 0 ? null : followUps.slice(run.followUpsHeard).join('\n\n') || carryOn(space.promptFile),
    sessionId: run.sessionId,
    model: run.model ?? model,
    effort,
    serverUrl,
    token,
  });
  const spec = await space.spec(space.work, argv, {
    env: {
      SKEP_PROMPT_FILE: space.promptFile,
      SKEP_ROLE: role,
      SKEP_ITEM: text.item ?? '',
      SKEP_RUN_TOKEN: token,
      SKEP_RUN_URL: serverUrl,
      ...env,
    },
    readOnly: onlyReads(outcome),
    access: {
      ...access,
      read: [space.folder, ...(attachments ? [attached] : []), ...guidance.read, ...access.read],
      protect: [...gitToProtect(space), ...access.protect],
      ports: [port, ...access.ports],
    },
  });
  return { spec, follow };
}
