import { writeFile } from 'node:fs/promises';
import type { Backend } from '../../backends/backend.ts';
import { itemById } from '../../ledger/lookup.ts';
import { newRunToken } from '../../ledger/run-tokens.ts';
import { trustedTextOf } from '../../ledger/trusted-text.ts';
import type { ProcessSpec } from '../../terminal/processes.ts';
import { withAttempt } from '../attempts.ts';
import { conventionNotes } from '../conventions.ts';
import { followInteractiveTurn } from '../interactive-turn.ts';
import { buildPrompt, CARRY_ON } from '../prompt.ts';
import type { RunContext } from '../run-context.ts';

async function launchSpec(context: RunContext, backend: Backend, token: string): Promise<ProcessSpec> {
  const { run, space, services, repoSettings } = context;
  const text = trustedTextOf(context.ledger, run);
  const { role, followUps } = run;
  const verify = repoSettings.verify ?? null;
  const conventions = await conventionNotes(context);
  await writeFile(
    space.promptFile,
    await buildPrompt({
      resources: services.installation.resources,
      role,
      text,
      verify,
      conventions,
      followUps,
    }),
  );
  const port = await services.agentPort();
  const serverUrl = `http://127.0.0.1:${port}`;
  const { argv, env, access } = await backend.launch({
    workspace: space.work.checkout,
    runFolder: space.folder,
    promptFile: space.promptFile,
    followUp: run.turns === 0 ? null : followUps.slice(run.followUpsAnswered).join('\n\n') || CARRY_ON,
    sessionId: run.sessionId,
    model: services.backends.assign(role, repoSettings).model,
    serverUrl,
  });
  return space.spec(space.work, argv, {
    env: {
      SKEP_PROMPT_FILE: space.promptFile,
      SKEP_ROLE: role,
      SKEP_ITEM: text.item ?? '',
      SKEP_RUN_TOKEN: token,
      SKEP_RUN_URL: serverUrl,
      ...env,
    },
    access: { ...access, read: [space.folder, ...access.read], ports: [port, ...access.ports] },
  });
}

/** One turn of the agent, in the run's terminal. */
export async function takeTurn(context: RunContext): Promise<void> {
  const backend = context.services.backends.get(context.run.backend);
  const { itemId, turns } = context.run;
  // The owner may have answered on the issue. With the forge away, the agent goes on with what is known.
  if (itemId !== null && turns > 0) {
    await context.untilAborted(
      context.remote.refreshComments(itemById(context.ledger, itemId)).catch(() => {}),
    );
  }
  const { token, tokenHash } = newRunToken();
  const spec = await launchSpec(context, backend, token);
  const text = `${backend.label} started.`;
  context.update({ turns: context.run.turns + 1, blocker: null }, { action: 'turn', text });
  context.narrate(`${backend.label} is working.`);

  const code = await withAttempt(context, { kind: 'agent', spec, tokenHash }, async (process) =>
    backend.readHook ? followInteractiveTurn(context, backend, process) : (await process.exited).code,
  );
  if (code !== 0) {
    return context.end('failed', `${backend.label} exited with code ${code}. Its output is in the terminal.`);
  }
  const { blocker, followUps } = context.run;
  const answered = { followUpsAnswered: followUps.length };
  if (blocker) return context.waitForOwner('answer', `The agent asks: ${blocker}`, answered);
  context.update({ ...answered, step: 'collect', state: 'working', waitsFor: null });
}
