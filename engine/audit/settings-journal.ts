import { desc, eq } from 'drizzle-orm';
import type { SettingHit } from '../contract/search.ts';
import type { Settings } from '../contract/settings.ts';
import { record } from '../ledger/audit.ts';
import { readFlag, writeFlag } from '../ledger/flags.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { repos } from '../store/tables/repos.ts';
import { changesBetween, digestOf, writtenSettings, type WrittenSettings } from './settings-changes.ts';

export type ListSettings = (settings: Settings) => SettingHit[];

interface Seen {
  digest: string;
  settings: WrittenSettings;
}

function repoIdOf({ db }: Ledger, name: string): number | undefined {
  const named = db.select({ id: repos.id }).from(repos).where(eq(repos.key, name.toLowerCase()));
  return named.orderBy(desc(repos.active), desc(repos.id)).get()?.id;
}

/**
 * Records each change of skep.yaml by comparing it with what was last seen, so that no way of changing it can go
 * unrecorded: a call, an editor, or an editor while Skep was closed.
 */
export function startSettingsJournal(ledger: Ledger, listSettings: ListSettings): () => void {
  const { store, settings } = ledger;
  let toldProblem: string | null = null;

  function recordChanges(how: string): void {
    const seen = JSON.parse(readFlag(store, 'audited-settings') ?? 'null') as Seen | null;
    const digest = digestOf(settings.textInForce);
    if (seen?.digest === digest) return;
    const open = listSettings(settings.current).flatMap(({ key, value }) => (value === 'Set' ? [] : key));
    const now = writtenSettings(settings.textInForce, new Set(open));
    const changes = seen && settings.origin !== 'recorded-call' ? changesBetween(seen.settings, now) : [];
    store.write(() => {
      for (const { action, repo, text } of changes)
        record(ledger, {
          actor: 'owner',
          action,
          repoId: repo ? repoIdOf(ledger, repo) : null,
          text: text + how,
        });
      writeFlag(store, 'audited-settings', JSON.stringify({ digest, settings: now } satisfies Seen));
    });
  }

  function recordProblem(problem: string): void {
    // The rest of the message may quote the file.
    const line = /, line (\d+):/.exec(problem)?.[1];
    const text = `Did not apply skep.yaml, because ${line ? `line ${line} has a fault` : 'it cannot be read'}.`;
    record(ledger, { actor: 'skep', action: 'settings.refused', text });
  }

  function look(how: string): void {
    const { problem, loaded } = settings;
    try {
      if (problem && problem !== toldProblem) recordProblem(problem);
      toldProblem = problem;
      if (loaded) recordChanges(how);
    } catch (error) {
      // The listeners after this one must still hear of the change. The next look records it.
      ledger.log.error({ err: error }, 'A change of settings could not be recorded');
    }
  }

  look(' Edited in skep.yaml while Skep was closed.');
  return settings.onChange(() => look(settings.origin === 'file' ? ' Edited in skep.yaml.' : ''));
}
