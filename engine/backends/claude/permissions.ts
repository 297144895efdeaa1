import { resolve } from 'node:path';
import { z } from 'zod';
import { ALLOW, DENY, type Ask } from '../../contract/conversation.ts';
import { isWithin } from '../../sandbox/programs.ts';
import { detailOf, type Hook } from './hooks.ts';

const FILE_TOOLS = ['Write', 'Edit', 'NotebookEdit'];
const RELATIVE_DOT_FILE = /[\s'">](\.\/)?(\w[\w.-]*\/)*\.\w/;
const REMOVAL = /\brm(dir)?\b/;
const questions = z
  .array(z.object({ question: z.string(), options: z.array(z.object({ label: z.string() })).catch([]) }))
  .min(1);

function decided(decision: object): object {
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}

/**
 * Whatever its rules allow, the CLI asks before anything writes such files as `.npmrc` and `.husky`, and before a
 * sweeping removal. Both come with a list of suggestions, which a request from a repository's own rule lacks.
 */
function isOrdinary(hook: Hook, workspace: string): boolean {
  if (!hook.permission_suggestions) return false;
  const detail = detailOf(hook);
  if (FILE_TOOLS.includes(hook.tool_name)) return isWithin(workspace, resolve(workspace, detail));
  const command = detail.replaceAll(`${workspace}/`, '');
  return hook.tool_name === 'Bash' && RELATIVE_DOT_FILE.test(command) && !REMOVAL.test(command);
}

/** The reply to a PermissionRequest hook. `ask` gives null if the request was settled in the terminal instead. */
export async function decide(
  hook: Hook,
  workspace: string,
  ask: (ask: Ask) => Promise<string | null>,
): Promise<object> {
  if (isOrdinary(hook, workspace)) return decided({ behavior: 'allow' });
  const asked = hook.tool_name === 'AskUserQuestion' && questions.safeParse(hook.tool_input.questions).data;
  if (asked) {
    const answers = new Map<string, string>();
    for (const { question, options } of asked) {
      const answer = await ask({
        kind: 'question',
        text: question,
        options: options.map(({ label }) => label),
      });
      if (answer === null) return {};
      answers.set(question, answer);
    }
    return decided({
      behavior: 'allow',
      updatedInput: { ...hook.tool_input, answers: Object.fromEntries(answers) },
    });
  }
  const text = `${hook.tool_name}: ${detailOf(hook) || JSON.stringify(hook.tool_input)}`;
  const answer = await ask({ kind: 'permission', text, options: [ALLOW, DENY] });
  if (answer === null) return {};
  // A plan's approval needs its input sent back. For any other tool, that would have the CLI ask again.
  const echoed = hook.tool_name === 'ExitPlanMode' && { updatedInput: hook.tool_input };
  if (answer === ALLOW) return decided({ behavior: 'allow', ...echoed });
  return decided({ behavior: 'deny', message: 'The owner did not allow this.' });
}
