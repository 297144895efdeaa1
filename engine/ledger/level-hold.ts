import { holdsPulls } from '../contract/levels.ts';
import { HOLD_LABEL } from '../policy/holds.ts';
import { labelAmong } from '../policy/work-rules.ts';
import type { Intent } from '../store/tables/intents.ts';
import type { Item } from '../store/tables/items.ts';
import { submit } from './intents.ts';
import type { Ledger } from './ledger.ts';
import { mark } from './marks.ts';

/** The label keeps bots on the forge from merging. It follows the opening itself, whatever has become of the run. */
export function holdForOwner(ledger: Ledger, { authority, repoId, runId }: Intent, pull: Item): void {
  if (!holdsPulls(ledger.facts.factsOf(pull.id).work.level) || labelAmong(pull.labels, [HOLD_LABEL])) return;
  mark(ledger, pull.id, { levelHold: true });
  const write = { kind: 'add-label', label: HOLD_LABEL } as const;
  submit(ledger, { write, actor: 'skep', authority, repoId, itemId: pull.id, runId });
}
