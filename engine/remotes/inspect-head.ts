import { isDeepStrictEqual } from 'node:util';
import { pick } from 'es-toolkit';
import { SkepError } from '../contract/errors.ts';
import type { Alert } from '../contract/sentinel.ts';
import { tryMerge } from '../git/merge.ts';
import type { Mirror } from '../git/mirror.ts';
import { record } from '../ledger/audit.ts';
import { findHead } from '../ledger/heads.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, repoById, runById, settingsOfRepo } from '../ledger/lookup.ts';
import { checksThatRan } from '../policy/obstacles.ts';
import { isTrustedBot } from '../policy/reviews.ts';
import { heads, type Head } from '../store/tables/merging.ts';
import { readBase } from './read-base.ts';
import type { Remote } from './remote.ts';

const UNDECIDED = { acceptedAt: null, clearedAt: null, approvedAt: null, testedOnto: null, heldBack: null };

/** The commit that this one adds nothing to but the base. Git proves it, whoever pressed the button. */
async function updatedFrom(mirror: Mirror, sha: string, baseSha: string): Promise<string | null> {
  const [own, incoming, ...others] = await mirror.parentsOf(sha);
  if (!own || !incoming || others.length > 0 || !(await mirror.isAncestor(incoming, baseSha))) return null;
  return (await tryMerge(mirror, incoming, own)).tree === (await mirror.treeOf(sha)) ? own : null;
}

function allSeenIn(earlier: Alert[], alerts: Alert[]): boolean {
  const gist = (alert: Alert): object => pick(alert, ['rule', 'path', 'detail']);
  return alerts.every((alert) => earlier.some((seen) => isDeepStrictEqual(gist(seen), gist(alert))));
}

/** What was decided about the same change still holds. A new alert takes back the owner's word on the old ones. */
function carriedOver(
  earlier: Head | undefined,
  { baseRef, alerts }: Pick<Head, 'baseRef' | 'alerts'>,
): Partial<Head> {
  if (earlier?.baseRef !== baseRef) return UNDECIDED;
  const heldBack = earlier.heldBack?.cause === 'rewound' ? earlier.heldBack : null;
  const kept = { ...UNDECIDED, ...pick(earlier, ['origin', 'acceptedAt', 'rejectedAt']), heldBack };
  return allSeenIn(earlier.alerts, alerts)
    ? { ...kept, ...pick(earlier, ['clearedAt', 'approvedAt']) }
    : kept;
}

/** Whoever removed them meant to, and no review or approval was about putting them back. */
function rewound(baseRef: string): Partial<Head> {
  const why = `It holds commits that have been removed from ${baseRef}, and would put them back.`;
  return { approvedAt: null, heldBack: { cause: 'rewound', why, onto: '' } };
}

export async function fetchHead(remote: Remote, number: number, sha: string): Promise<void> {
  if (await remote.mirror.has(sha)) return;
  await remote.forge.fetchPull(number);
  if (await remote.mirror.has(sha)) return;
  await remote.refresh({ kind: 'pr', number });
  throw new SkepError('unavailable', `#${number} does not have the commit ${sha.slice(0, 8)}.`);
}

/** Has the sentinel read a pull request's present head, unless it has. Nothing in it is run. */
export async function inspectHead(ledger: Ledger, remote: Remote, itemId: number): Promise<void> {
  const { pull, work, run } = ledger.facts.factsOf(itemId);
  if (!pull?.pull || pull.head || pull.state !== 'open') return;
  const { headSha: sha, baseRef } = pull.pull;
  const { mirror, repoId } = remote;
  const { verify, setup, workdir } = settingsOfRepo(ledger, repoById(ledger, repoId));
  await fetchHead(remote, pull.number, sha);
  const { sha: baseSha } = await readBase(ledger, remote, baseRef);
  const { readChange } = await import('../sentinel/read-change.ts');
  const asked = {
    baseSha,
    headSha: sha,
    author: pull.author,
    isTrustedBot: isTrustedBot(pull, work),
    settings: work.sentinel,
  };
  const [read, from] = await Promise.all([
    readChange(mirror, { ...asked, verify: verify ?? undefined, setup: setup ?? undefined, workdir }),
    updatedFrom(mirror, sha, baseSha),
  ]);

  const forkPoint = await mirror.mergeBase(baseSha, sha);
  const earlier =
    findHead(ledger, itemId, sha) ?? (from === null ? undefined : findHead(ledger, itemId, from));
  const builtOn = earlier ? earlier.forkPoint : run && runById(ledger, run.id).baseSha;
  const isRewound =
    Boolean(builtOn) &&
    (earlier?.baseRef ?? run?.baseBranch) === baseRef &&
    !(await mirror.isAncestor(builtOn!, baseSha));

  ledger.store.write(() => {
    if (ledger.facts.factsOf(itemId).pull?.head?.sha === sha) return;
    const known = findHead(ledger, itemId, sha);
    const before = from === null ? undefined : findHead(ledger, itemId, from);
    const found = { ...read, baseRef, forkPoint, readWith: work.sentinelKey };
    const change = {
      ...found,
      origin: sha,
      ...carriedOver(known ?? before, found),
      ...(isRewound && rewound(baseRef)),
    };
    const item = itemById(ledger, itemId);
    const first = {
      itemId,
      sha,
      at: ledger.now(),
      updates: before ? before.updates + 1 : 0,
      expects: checksThatRan(before?.checks ?? []),
      sentBack: before?.sentBack.filter((key) => key.startsWith('feedback ')),
      opinions: pull.opinions.map(({ author, verdict }) => ({ author, verdict })),
      checks: item.pull?.headSha === sha ? item.checks : null,
    };
    ledger.db
      .insert(heads)
      .values({ ...first, ...change })
      .onConflictDoUpdate({ target: [heads.itemId, heads.sha], set: change })
      .run();
    if (allSeenIn((known ?? before)?.alerts ?? [], read.alerts)) return;
    const text = `The sentinel raised an alert on ${sha.slice(0, 8)}: ${read.alerts
      .map(({ path }) => path)
      .slice(0, 5)
      .join(', ')}.`;
    record(ledger, { actor: 'skep', action: 'sentinel.alert', repoId, itemId, text });
  });
}
