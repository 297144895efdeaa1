import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { and, eq, isNull } from 'drizzle-orm';
import { quote } from 'shell-quote';
import { expandTilde } from '../config/home.ts';
import { SkepError } from '../contract/errors.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { runById } from '../ledger/lookup.ts';
import { recordRunAside } from '../ledger/run-records.ts';
import { findProgram } from '../sandbox/programs.ts';
import { attempts, type Run } from '../store/tables/runs.ts';
import type { Handlers } from '../views/subject.ts';
import { readyForEditor } from '../workspaces/editing.ts';
import { workspacePath } from '../workspaces/run-space.ts';
import { openSpace } from './open-space.ts';
import type { Scheduler } from './scheduler.ts';
import type { RunServices } from './services.ts';

const EDITORS = ['code', 'cursor', 'zed', 'codium', 'subl', 'idea'];
const NO_WORKSPACE = 'The run has no workspace now.';

function hasWorkspace(run: Run): boolean {
  return run.workspace !== 'none' && run.step !== 'prepare';
}

/** An editor runs git outside the sandbox, and a live agent could configure that git to run anything. */
export function editorObstacle(run: Run, { db }: Ledger): string | null {
  if (!hasWorkspace(run)) return NO_WORKSPACE;
  const isOpen =
    run.state === 'working' ||
    run.state === 'queued' ||
    db
      .select()
      .from(attempts)
      .where(and(eq(attempts.runId, run.id), isNull(attempts.endedAt)))
      .get();
  return isOpen ? 'Its agent is still open there. Use the shell, or wait until it has finished.' : null;
}

async function editorCommand({ ledger, home, ownerEnv }: RunServices): Promise<string[]> {
  const { PATH } = await ownerEnv();
  const chosen = ledger.settings.current.editor;
  for (const [name, ...args] of chosen ? [chosen] : EDITORS.map((editor) => [editor])) {
    const program = await findProgram(expandTilde(name!), PATH, home.root);
    if (program) return [program, ...args];
  }
  throw new SkepError(
    'unavailable',
    chosen
      ? `Cannot find your editor, ${chosen[0]}.`
      : `None of ${EDITORS.join(', ')} is on your PATH. Set \`editor\` in skep.yaml.`,
  );
}

/** Bubblewrap leaves a shell with no controlling terminal, so Ctrl-C would end the sandbox. `script` gives it one. */
async function shellCommand({ ledger, home, ownerEnv }: RunServices): Promise<string[]> {
  const { SHELL, COMSPEC, PATH } = await ownerEnv();
  const shell = SHELL ?? COMSPEC ?? 'sh';
  const isInBubblewrap = process.platform === 'linux' && ledger.settings.current.confinement === 'on';
  const script = isInBubblewrap && (await findProgram('script', PATH, home.root));
  return script ? [script, '--quiet', '--command', quote([shell]), '/dev/null'] : [shell];
}

export function workspaceCalls(
  services: RunServices,
  scheduler: Scheduler,
): Pick<Handlers, 'runs.shell' | 'runs.edit'> {
  const { ledger, home, processes, shells } = services;
  return {
    async 'runs.shell'({ run: id }) {
      const run = runById(ledger, id);
      if (!hasWorkspace(run)) throw new SkepError('refused', NO_WORKSPACE);
      const terminal = `shell-${id}`;
      await shells.open(id, async () => {
        const space = await openSpace(services, run);
        const spec = await space.spec(space.work, await shellCommand(services));
        recordRunAside(ledger, run, {
          actor: 'owner',
          action: 'opened-in-shell',
          text: 'Opened a shell in its workspace.',
        });
        return processes.spawn(terminal, spec);
      });
      return { terminal };
    },

    async 'runs.edit'({ run: id }) {
      const [program, ...args] = await editorCommand(services);
      const folder = workspacePath(home, id);
      const allowed = (): Run => {
        const run = runById(ledger, id);
        const obstacle = editorObstacle(run, ledger);
        if (obstacle) throw new SkepError('refused', obstacle);
        return run;
      };
      await scheduler.exclusively(id, allowed, async () => {
        // What the owner started in the shell may have been the agent's code.
        await shells.close(id);
        await readyForEditor(await openSpace(services, allowed()));
      });
      const options = {
        env: await services.ownerEnv(),
        cwd: home.root,
        detached: true,
        stdio: 'ignore',
      } as const;
      const editor = spawn(program!, [...args, folder], options);
      await once(editor, 'spawn');
      editor.unref();
      const text = 'Opened its workspace in an editor, outside the sandbox.';
      recordRunAside(ledger, runById(ledger, id), { actor: 'owner', action: 'opened-in-editor', text });
    },
  };
}
