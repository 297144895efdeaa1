import { setImmediate } from 'node:timers/promises';
import { eq } from 'drizzle-orm';
import { chunk } from 'es-toolkit';
import { isScalar } from 'yaml';
import { setSetting } from '../config/settings-file.ts';
import { SkepError } from '../contract/errors.ts';
import { MODES } from '../contract/levels.ts';
import { record } from '../ledger/audit.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { findItemByRef, repoNamed, settingsOfRepo } from '../ledger/lookup.ts';
import { mark } from '../ledger/marks.ts';
import { pausedRepos } from '../store/tables/governor.ts';
import type { Item } from '../store/tables/items.ts';
import type { HandlersOf } from '../views/subject.ts';
import type { Governor } from './governor.ts';
import { previewLevel } from './level-preview.ts';
import { cadenceRows, governorStatus } from './status.ts';

/** Each mark derives its issue again, so a long list is stored in slices. */
const SLICE = 100;

export function governorCalls(ledger: Ledger, governor: Governor): HandlersOf<'governor' | 'level'> {
  const { db, store, settings } = ledger;

  function issueNamed(ref: string): Item {
    const item = findItemByRef(ledger, ref);
    if (item?.kind !== 'issue') throw new SkepError('not-found', `Skep knows no issue ${ref}.`);
    return item;
  }

  function markIssue(ref: string, change: Parameters<typeof mark>[2], action: string, text: string): void {
    const { id: itemId, repoId } = issueNamed(ref);
    store.write(() => {
      mark(ledger, itemId, change);
      record(ledger, { actor: 'owner', action: `item.${action}`, repoId, itemId, text });
    });
  }

  return {
    'governor.status': () => governorStatus(ledger, governor),

    'governor.pin': ({ item, pinned }) =>
      pinned
        ? markIssue(item, { pinned, keptBack: false }, 'pinned', 'Put it at the front of the queue.')
        : markIssue(item, { pinned }, 'unpinned', 'Gave it its usual place in the queue.'),

    'governor.release': ({ item }) =>
      markIssue(item, { keptBack: false }, 'released', 'Let Skep take it unasked.'),

    'governor.pauseRepo'({ repo: name, paused }) {
      const { id: repoId, name: repo } = repoNamed(ledger, name);
      store.write(() => {
        if (paused) db.insert(pausedRepos).values({ repoId }).onConflictDoNothing().run();
        else db.delete(pausedRepos).where(eq(pausedRepos.repoId, repoId)).run();
        record(ledger, {
          actor: 'owner',
          action: paused ? 'repo.paused' : 'repo.resumed',
          repoId,
          text: `${paused ? 'Paused' : 'Resumed'} ${repo}.`,
        });
      });
    },

    'governor.setCadence'({ role, duty, mode, cadence }) {
      const row = cadenceRows(settings.current).find((row) => row.role === role && row.duty === duty);
      if (!row) throw new SkepError('not-found', `No role named ${role} has a ${duty} cadence.`);
      const path = ['agents', role, row.key];
      settings.edit((document) => {
        // One value in the file stands for all four modes, and the other three keep it.
        const written = document.getIn(path, true);
        if (isScalar(written))
          setSetting(document, path, Object.fromEntries(MODES.map((each) => [each, written.value])));
        setSetting(document, [...path, mode], cadence.toLowerCase() || null);
      });
    },

    'level.preview': ({ level, repo }) => previewLevel(ledger, level, repo ? repoNamed(ledger, repo) : null),

    async 'level.set'({ level, repo: name, keepBack }) {
      const repo = name ? repoNamed(ledger, name) : null;
      if (level === null && !repo) throw new SkepError('invalid', 'Give a level from 1 to 6.');
      // Before the level changes, or the governor would take them in between.
      for (const slice of chunk(keepBack, SLICE)) {
        const text = 'Kept it back from unasked work, while changing the level.';
        store.write(() => slice.forEach((ref) => markIssue(ref, { keptBack: true }, 'kept-back', text)));
        await setImmediate();
      }
      const path = repo
        ? ['repos', settings.current.repos.indexOf(settingsOfRepo(ledger, repo)), 'level']
        : ['level'];
      settings.edit((document) => setSetting(document, path, level));
    },
  };
}
