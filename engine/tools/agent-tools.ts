import { and, count, eq } from 'drizzle-orm';
import type { z } from 'zod';
import { parseInput } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import { tools, type ToolInput, type ToolName, type ToolOutput } from '../contract/tools.ts';
import { findSecret } from '../git/concerns.ts';
import { submit } from '../ledger/intents.ts';
import { updateRun } from '../ledger/run-records.ts';
import { trustedTextOf } from '../ledger/trusted-text.ts';
import type { Services } from '../services/services.ts';
import { intents } from '../store/tables/intents.ts';
import type { Run } from '../store/tables/runs.ts';

export type UseTool = (run: Run, name: string, input: unknown) => Promise<unknown>;

type ToolHandlers = {
  [Name in ToolName]: (run: Run, input: ToolInput<Name>) => ToolOutput<Name> | Promise<ToolOutput<Name>>;
};

/** An agent in a loop must not bury an issue in comments under the owner's name. */
const MOST_COMMENTS = 10;

/** Each tool acts on the calling run's own item, so a token gives no reach beyond it. */
export function agentTools({ ledger, knownSecrets }: Services): UseTool {
  const handlers: ToolHandlers = {
    read_item: (run) => trustedTextOf(ledger, run),

    async comment({ id: runId, itemId, repoId, authority }, { body }) {
      if (itemId === null) throw new SkepError('refused', 'This task has no issue to comment on.');
      const secret = await findSecret(body, await knownSecrets());
      if (secret) throw new SkepError('refused', `Not posted, because it seems to hold a secret: ${secret}.`);
      const byThisRun = and(eq(intents.itemId, itemId), eq(intents.runId, runId), eq(intents.actor, 'agent'));
      if (ledger.db.select({ total: count() }).from(intents).where(byThisRun).get()!.total >= MOST_COMMENTS) {
        throw new SkepError('refused', `A run may post at most ${MOST_COMMENTS} comments.`);
      }
      const write = { kind: 'comment', body: `${body}\n\n_Written by an agent, run by Skep._` } as const;
      const intent = submit(ledger, { write, actor: 'agent', authority, repoId, itemId, runId });
      if (intent.state === 'refused') throw new SkepError('refused', intent.reason!);
      return { queued: true };
    },

    report_progress(run, { message }) {
      if (run.state === 'working') updateRun(ledger, run.id, { why: message });
      return { recorded: true };
    },

    report_blocker(run, { reason }) {
      updateRun(ledger, run.id, { blocker: reason });
      return { recorded: true };
    },

    describe_change(run, description) {
      updateRun(ledger, run.id, { description });
      return { recorded: true };
    },
  };

  return async (run, name, input) => {
    if (!Object.hasOwn(tools, name)) {
      throw new SkepError(
        'not-found',
        `There is no tool "${name}". There are: ${Object.keys(tools).join(', ')}.`,
      );
    }
    const schema: z.ZodType = tools[name as ToolName].input;
    const handle = handlers[name as ToolName] as (caller: Run, checked: unknown) => unknown;
    return await handle(run, parseInput(schema, input));
  };
}
