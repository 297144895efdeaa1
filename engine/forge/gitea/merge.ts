import { withoutClosing } from '../../contract/references.ts';
import type { MergeMethod } from '../../contract/settings.ts';
import { creditLines } from '../../git/credit.ts';
import { tryMerge } from '../../git/merge.ts';
import type { Mirror } from '../../git/mirror.ts';
import { asForgeError, closedPull, headMoved, methodNotAllowed, unmergeable } from '../failures.ts';
import { ForgeError } from '../forge.ts';
import type { GitTraffic } from '../git-traffic.ts';
import type { GiteaClient } from './client.ts';
import { readPull, readRepository } from './items.ts';
import { isRefusal } from '../refusal.ts';
import * as reply from './replies.ts';

export async function mergePull(
  { client, branches, mirror }: { client: GiteaClient; branches: GitTraffic; mirror: Mirror },
  number: number,
  headSha: string,
  method?: MergeMethod,
): Promise<void> {
  // This read also has Gitea take up a check that it has put off.
  const pull = await readPull(client, number);
  if (pull.head.sha !== headSha) throw headMoved(number);
  if (pull.merged) return;
  if (pull.state !== 'open') throw closedPull(number);
  const base = pull.base.label;
  const repository = await readRepository(client);
  const allowed = reply.mergeMethodsOf(repository);
  if (method && !allowed.includes(method)) throw methodNotAllowed(client.repo, method, allowed);
  const style = method ?? repository.default_merge_style;
  const refused = (why: string): ForgeError =>
    new ForgeError('rejected', `Pull request #${number} cannot be merged: ${why}`);

  try {
    // Gitea ignores GitHub's `sha`, and would merge whatever the head has become.
    await client.request('POST', `~/pulls/${number}/merge`, reply.anything, {
      Do: style,
      head_commit_id: headSha,
      // Gitea's squashed commit would otherwise name nobody but the pull request's author.
      ...(style === 'squash' && { MergeMessageField: withoutClosing(creditLines(pull.body).join('\n')) }),
    });
  } catch (error) {
    if (isRefusal(error, 409) && /head out of date/i.test(error.words)) throw headMoved(number);
    if (isRefusal(error, 409) && /out of date|PushRejected/i.test(error.words)) {
      throw new ForgeError('busy', `${base} moved during the merge of pull request #${number}. Try again.`);
    }
    if (isRefusal(error, 405, 409) && /try again later|conflict|^$/i.test(error.words)) {
      // Gitea says the same while it is still checking and when there are conflicts, so look for ourselves.
      const [tip, head] = [await branches.fetchBranch(base), await branches.fetchPull(number)];
      const trial = await tryMerge(mirror, tip, head).catch((cause: unknown) =>
        Promise.reject(asForgeError(cause, 'busy')),
      );
      if (trial.tree === null) throw unmergeable(number, base, trial.obstacle);
      if (/try again later/i.test(error.words)) {
        throw new ForgeError(
          'busy',
          `Gitea is still checking #${number}, or its check went wrong: git finds no conflict with ${base}. If that lasts, update the branch or restart Gitea.`,
        );
      }
    }
    if (isRefusal(error, 405, 409)) throw refused(error.words || `Gitea's ${style} method failed.`);
    if (isRefusal(error, 500)) {
      // This is all that Gitea says when the pull request depends on something that is still open.
      const blockers = await client.find(`~/issues/${number}/dependencies`, reply.listOf(reply.issue));
      const open = blockers?.find(({ state }) => state === 'open');
      if (open) throw refused(`it depends on #${open.number}, which is still open.`);
    }
    throw error;
  }
}
