import { difference } from 'es-toolkit';
import type { Reevaluation } from '../contract/items.ts';
import { STAGES } from '../contract/stages.ts';
import { record } from '../ledger/audit.ts';
import { hurryIntents, outcomeOf, lackingIntents } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { unpark } from '../ledger/marks.ts';
import { derive } from '../policy/derive.ts';
import type { Entry, ItemFacts } from '../policy/facts.ts';
import type { Remote } from '../remotes/remote.ts';
import type { Item } from '../store/tables/items.ts';

function entriesOf({ issue, pull }: ItemFacts): Entry[] {
  return [issue, pull].filter((entry) => entry !== null);
}

function checkStates({ checks }: Entry): string[] {
  return (checks ?? []).map(({ name, state }) => `${name} ${state}`);
}

function changesTo(before: Entry, after: Entry): string[] {
  const name = `#${after.number}`;
  const [gained, lost] = [difference(after.labels, before.labels), difference(before.labels, after.labels)];
  const checks = difference(checkStates(after), checkStates(before));
  const wasLacking = before.outgoing.find(({ lacks }) => lacks)?.lacks;
  return [
    after.state !== before.state && `${name} is ${after.state}.`,
    after.digest !== before.digest && `${name} was edited.`,
    after.pull?.headSha !== before.pull?.headSha && `${name} has new commits.`,
    gained.length > 0 && `Labels added: ${gained.join(', ')}.`,
    lost.length > 0 && `Labels removed: ${lost.join(', ')}.`,
    checks.length > 0 && `Checks: ${checks.join(', ')}.`,
    before.trouble && `Skep tries again to ${before.trouble.todo} it.`,
    wasLacking &&
      !after.outgoing.some(({ lacks }) => lacks === wasLacking) &&
      `It no longer waits for ${wasLacking}.`,
  ].filter((change) => typeof change === 'string');
}

export async function reevaluate(ledger: Ledger, remote: Remote, item: Item): Promise<Reevaluation> {
  const { id, repoId } = item;
  const before = ledger.facts.factsOf(id);
  const was = derive(before, ledger.now()).standing;
  const entries = entriesOf(before);
  // The whole repository too, since what blocks or covers an item is another item.
  await Promise.all([
    remote.sync(),
    remote.refreshComments(item),
    ...entries.map((entry) => remote.refresh(entry)),
  ]);
  const lacking = lackingIntents(
    ledger,
    entries.map((entry) => entry.id),
  );
  ledger.store.write(() => {
    unpark(ledger, id);
    hurryIntents(ledger, repoId);
    ledger.store.touchItem(id);
  });
  await Promise.allSettled(lacking.map((intent) => outcomeOf(ledger, intent)));

  const after = ledger.facts.factsOf(id);
  const { stage, why } = derive(after, ledger.now()).standing;
  const changes = [
    ...entries.flatMap((entry) => changesTo(entry, ledger.facts.factsOf(entry.id).item)),
    ...(after.failures < before.failures ? ['Its failed runs no longer count.'] : []),
    ...(stage === was.stage ? [] : [`It moved from ${STAGES[was.stage].label} to ${STAGES[stage].label}.`]),
  ];
  const text = `Re-evaluated it. ${changes.join(' ') || 'Nothing had changed.'}`;
  record(ledger, { actor: 'owner', action: 'item.reevaluated', repoId, itemId: id, text });
  return { before: was.stage, after: stage, changes, why };
}
