import { entryAsJson } from '#contract/audit-words.ts';
import type { AuditEntry } from '#contract/audit.ts';
import { desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';

export async function copyEntry(entry: AuditEntry): Promise<void> {
  await desktop('copy', { text: entryAsJson(entry) });
  useOverlays().toast('Copied the entry.');
}
