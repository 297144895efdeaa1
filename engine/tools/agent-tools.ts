import { count, eq } from 'drizzle-orm';
import { cloneDeepWith } from 'es-toolkit';
import type { z } from 'zod';
import { maskSecrets } from '../config/mask.ts';
import { parseInput } from '../contract/define.ts';
import { SkepError } from '../contract/errors.ts';
import { tools, type ToolInput, type ToolName, type ToolOutput } from '../contract/tools.ts';
import { storeAnswer } from '../ledger/decisions.ts';
import { runById } from '../ledger/lookup.ts';
import { addAsk, messagesIn } from '../ledger/messages.ts';
import { recordRunEvent, updateRun } from '../ledger/run-records.ts';
import { trustedTextOf } from '../ledger/trusted-text.ts';
import type { Services } from '../services/services.ts';
import { agentReviews, findings } from '../store/tables/findings.ts';
import type { Run } from '../store/tables/runs.ts';
import { refuseSecrets, submitForAgent } from './forge-writes.ts';

export type UseTool = (run: Run, name: string, input: unknown) => Promise<unknown>;

type ToolHandlers = {
  [Name in ToolName]: (run: Run, input: ToolInput<Name>) => ToolOutput<Name> | Promise<ToolOutput<Name>>;
};

/** An agent in a loop must not bury the owner either. */
const MOST_FINDINGS = 100;
const MOST_OPEN_QUESTIONS = 5;
/** Their text is meant for the forge, so a secret in it is refused. In what the others store, it is masked. */
const REFUSE_SECRETS = ['comment', 'request_label', 'file_issue', 'describe_change'];
const SIGNATURE = '_Written by an agent, run by Skep._';

/** Each tool acts on the calling run's own item and repository, so a token gives no reach beyond them. */
export function agentTools(services: Services): UseTool {
  const { ledger, knownSecrets } = services;
  const { db, store } = ledger;

  function requireIssue(run: Run): void {
    if (run.itemId === null) throw new SkepError('refused', 'This task has no issue.');
  }

  function addFindings(run: Run, found: ToolInput<'record_finding'>[], reviewId?: number): void {
    const { total } = db.select({ total: count() }).from(findings).where(eq(findings.runId, run.id)).get()!;
    if (total + found.length > MOST_FINDINGS)
      throw new SkepError('refused', `A run may record at most ${MOST_FINDINGS} findings.`);
    for (const finding of found)
      db.insert(findings)
        .values({ ...finding, runId: run.id, reviewId, at: ledger.now() })
        .run();
  }

  function ask(run: Run, text: string, options: string[]): { recorded: true; next: string } {
    if (run.outcome === 'decision')
      throw new SkepError('refused', 'Call submit_decision with the move "leave" instead.');
    const open = messagesIn(ledger, run.id, 'open');
    if (open.length >= MOST_OPEN_QUESTIONS)
      throw new SkepError('refused', 'Several questions wait already. End your turn.');
    store.write(() => {
      if (!open.some((earlier) => earlier.text === text))
        addAsk(ledger, run.id, { kind: 'question', text, options });
      updateRun(ledger, run.id, { blocker: text });
    });
    return { recorded: true, next: 'End your turn now. You will be resumed with the answer.' };
  }

  const handlers: ToolHandlers = {
    read_item: (run) => trustedTextOf(ledger, run),

    comment(run, { body }) {
      requireIssue(run);
      return submitForAgent(services, run, { kind: 'comment', body: `${body}\n\n${SIGNATURE}` });
    },

    request_label(run, { label }) {
      requireIssue(run);
      return submitForAgent(services, run, { kind: 'add-label', label });
    },

    file_issue: (run, { title, body }) =>
      submitForAgent(services, run, { kind: 'open-issue', title, body: `${body}\n\n${SIGNATURE}` }),

    record_finding(run, finding) {
      store.write(() => addFindings(run, [finding]));
      return { recorded: true };
    },

    submit_review(run, { verdict, summary, findings: found }) {
      const review = { runId: run.id, sha: run.headSha ?? run.baseSha!, verdict, summary, at: ledger.now() };
      store.write(() => {
        addFindings(run, found, db.insert(agentReviews).values(review).returning().get().id);
        recordRunEvent(ledger, run, {
          actor: 'agent',
          action: 'reviewed',
          text: `Gave the verdict "${verdict}".`,
        });
      });
      return { recorded: true };
    },

    submit_decision(run, answer) {
      storeAnswer(ledger, run.id, answer);
      recordRunEvent(ledger, run, { actor: 'agent', action: 'advised', text: `Advised "${answer.move}".` });
      return { recorded: true };
    },

    ask_owner: (run, { question, options }) => ask(run, question, options),

    report_blocker: (run, { reason }) => ask(run, reason, []),

    report_progress(run, { message }) {
      if (run.state === 'working') updateRun(ledger, run.id, { why: message });
      return { recorded: true };
    },

    async describe_change(run, { title, summary, remaining = run.description?.remaining }) {
      await refuseSecrets(services, run, [title, summary, remaining].join('\n'));
      updateRun(ledger, run.id, { description: { title, summary, ...(remaining && { remaining }) } });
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
    const checked = parseInput(schema, input) as object;
    if (REFUSE_SECRETS.includes(name)) return await handle(run, checked);
    const secrets = await knownSecrets();
    const masked = cloneDeepWith(checked, (value) =>
      typeof value === 'string' ? maskSecrets(value, secrets) : undefined,
    );
    return await handle(runById(ledger, run.id), masked);
  };
}
