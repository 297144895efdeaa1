import { memoize } from 'es-toolkit';
import { matcherOf } from '../contract/search-words.ts';
import type { SettingHit } from '../contract/search.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { HandlersOf } from '../views/subject.ts';
import { findItems, findRuns } from './find-records.ts';
import { listSettings } from './setting-list.ts';

/** Those whose key matches come before those whose description does. Values are never searched. */
function findSettings(all: SettingHit[], matches: (text: string) => boolean): SettingHit[] {
  const found = all.filter(({ key, description }) => matches(`${key} ${description}`));
  return [...new Set([...found.filter(({ key }) => matches(key)), ...found])];
}

export function searchCalls({ db, settings }: Ledger): HandlersOf<'search'> {
  const settingList = memoize(listSettings);
  settings.onChange(() => settingList.cache.clear());

  return {
    'search.query'({ text, limit }) {
      if (text === '') return { items: [], runs: [], repos: [], settings: [] };
      const matches = matcherOf(text);
      const names = settings.current.repos.map(({ name }) => name);
      return {
        items: findItems(db, text, limit),
        runs: findRuns(db, text, limit),
        repos: names.filter(matches).slice(0, limit),
        settings: findSettings(settingList(settings.current), matches).slice(0, limit),
      };
    },
  };
}
