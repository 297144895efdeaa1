import { createHash } from 'node:crypto';
import { and, eq, lt, ne, sql } from 'drizzle-orm';
import type { Ledger } from '../ledger/ledger.ts';
import { itemById, runById } from '../ledger/lookup.ts';
import { messagesIn } from '../ledger/messages.ts';
import { liveRun, matterOf, type Case, type Situation } from '../policy/decide/case.ts';
import { derive } from '../policy/derive.ts';
import { exclusionOf } from '../policy/eligibility.ts';
import type { ItemFacts } from '../policy/facts.ts';
import { isClosing, trustObstacle } from '../policy/obstacles.ts';
import { decisions, type StoredDecision } from '../store/tables/decisions.ts';
import { items } from '../store/tables/items.ts';

/** "Bug report" is the title of many different bugs. */
const FEWEST_TITLE_WORDS = 3;
const MOST_NAMESAKES = 20;

/** An issue and Skep's pull request for it are one row, and so one matter. */
export function rowOf({ facts }: Ledger, itemId: number): number {
  const { issue } = facts.factsOf(itemId);
  return issue?.state === 'open' && facts.factsOf(issue.id).pull?.id === itemId ? issue.id : itemId;
}

export function readSituation(ledger: Ledger, itemId: number): Situation {
  const facts = ledger.facts.factsOf(itemId);
  const open = facts.run?.state === 'needs-you' ? messagesIn(ledger, facts.run.id, 'open') : [];
  const first = open.find(({ ask }) => ask?.kind === 'permission') ?? open[0];
  return {
    facts,
    standing: derive(facts, ledger.now()).standing,
    ask: first?.ask ? { ...first.ask, id: first.id, text: first.text } : null,
  };
}

/** The original must be trusted, or an outsider could have any issue closed by copying its title to an older one. */
function originalOf(ledger: Ledger, { item }: ItemFacts): number | null {
  if (item.kind !== 'issue' || item.title.trim().split(/\s+/).length < FEWEST_TITLE_WORDS) return null;
  const gist = (title: unknown): unknown => sql`lower(trim(${title}, ' .!?'))`;
  const isNamesake = and(
    eq(items.repoId, itemById(ledger, item.id).repoId),
    eq(items.state, 'open'),
    eq(items.kind, 'issue'),
    lt(items.number, item.number),
    sql`${gist(items.title)} = ${gist(item.title)}`,
  );
  const namesakes = ledger.db.select({ id: items.id }).from(items).where(isNamesake).orderBy(items.number);
  const original = namesakes
    .limit(MOST_NAMESAKES)
    .all()
    .map(({ id }) => ledger.facts.factsOf(id))
    .find(
      (one) => !trustObstacle(one.item) && !isClosing(one.item) && exclusionOf(one)?.reason !== 'declined',
    );
  return original?.item.number ?? null;
}

export function readCase(ledger: Ledger, itemId: number): Case {
  const situation = readSituation(ledger, itemId);
  const { facts } = situation;
  const isSameMatter = and(
    eq(decisions.itemId, itemId),
    eq(decisions.matter, matterOf(situation)),
    ne(decisions.state, 'failed'),
  );
  const earlier = ledger.db.select().from(decisions).where(isSameMatter).all();
  // These may be needed twice. What was closed and has been opened again stays open.
  const mayRecur = ({ move, state }: StoredDecision): boolean =>
    state === 'effective' && (move === 'retry' || move === 'direct');
  const run = liveRun(situation);
  return {
    ...situation,
    concerns: run?.waitsFor === 'approval' ? runById(ledger, run.id).concerns.map(({ kind }) => kind) : [],
    original: originalOf(ledger, facts),
    tried: earlier.filter((made) => !mayRecur(made)).map(({ move }) => move),
  };
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
}

/** Changes with the item's text, labels, comments, commits, runs and standing. */
export function fingerprintOf({ facts: { issue, pull, run }, standing, ask }: Situation): string {
  return digestOf([
    [issue, pull].map((one) => one && [one.state, one.digest, one.labels, one.updatedAt, one.pull?.headSha]),
    run && [run.id, run.state, run.endedAt, run.intentId],
    [standing.stage, standing.why, ask?.id],
  ]);
}
