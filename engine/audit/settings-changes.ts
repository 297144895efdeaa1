import { createHash } from 'node:crypto';
import { isPlainObject, partition, union } from 'es-toolkit';
import { parse } from 'yaml';

/** A value as the owner wrote it. `shown` is null where it may hold a secret. */
interface Written {
  digest: string;
  shown: string | null;
}

/** By key, such as `limits.agents` or `repos.acme/api.verify`. */
export type WrittenSettings = Record<string, Written>;

export interface Change {
  action: string;
  repo: string | null;
  text: string;
}

/** These change nothing about what Skep or an agent may do. Any other key is taken to. */
const PREFERENCE = /^(laptop|prices|sounds?|notifications)\./;
/** Such as a pace: harmless, but free text to the schema. */
const PLAIN_KEY = /^(?!.*\.env\.).*\.((survey_)?cadence(\.\w+)?|schedules\.[\w.-]+|gateway|effort|fallback)$/;

/** A token may have been pasted where a variable's name belongs, and those are in capitals. */
function namesVariables(key: string, value: unknown): boolean {
  return /^(?!.*\.env\.).*_env$/.test(key) && /^[A-Z\d_,]*$/.test(String(value));
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

function* leavesOf(value: unknown, key: string): Generator<[key: string, value: unknown]> {
  if (isPlainObject(value) || (Array.isArray(value) && value.some(isPlainObject))) {
    for (const [name, child] of Object.entries<unknown>(value)) {
      // A repository goes by its name, so that removing one does not change all after it.
      const step = key === 'repos' ? (child as { name: string }).name.trim() : name;
      yield* leavesOf(child, key ? `${key}.${step}` : step);
    }
  } else if (value != null && !(Array.isArray(value) && value.length === 0 && key === 'repos')) {
    yield [key, value];
  }
}

function inWords(value: unknown): string {
  // The path of an address can be a secret, as a webhook's is.
  const words = [value].flat().map((one) => String(one).replace(/^(https?:\/\/[^/?#]+)[/?#].+/s, '$1/…'));
  return words.join(', ') || 'none';
}

/** `openKeys` are those whose values the window shows as well. */
export function writtenSettings(text: string, openKeys: Set<string>): WrittenSettings {
  return Object.fromEntries(
    leavesOf(parse(text, { merge: true }), '').map(([key, value]) => [
      key,
      {
        digest: digestOf(JSON.stringify(value)),
        shown: openKeys.has(key) || PLAIN_KEY.test(key) || namesVariables(key, value) ? inWords(value) : null,
      },
    ]),
  );
}

function reposIn(settings: WrittenSettings): string[] {
  return Object.entries(settings).flatMap(([key, { shown }]) =>
    key === `repos.${shown?.trim()}.name` ? shown!.trim() : [],
  );
}

function sentence(key: string, before: Written | undefined, after: Written | undefined): string {
  const was = before?.shown ? ` It was ${before.shown}.` : '';
  if (!after) return `Removed the setting ${key}.${was}`;
  if (after.shown === null) return `${before ? 'Changed' : 'Set'} ${key}. Its value is not recorded.`;
  return `Set ${key} to ${after.shown}.${was}`;
}

function actionOf(key: string, repo: string | null): string {
  if (key === (repo ? `repos.${repo}.level` : 'level')) return 'level.changed';
  return PREFERENCE.test(key) ? 'preference.changed' : 'settings.changed';
}

/** One change for each key that differs, and one for all the keys of a repository that came or went. */
export function changesBetween(before: WrittenSettings, after: WrittenSettings): Change[] {
  const [had, has] = [reposIn(before), reposIn(after)];
  // `acme/api.js` before `acme/api`.
  const names = union(had, has).sort((a, b) => b.length - a.length);
  const repoOf = (key: string): string | null =>
    names.find((name) => key.startsWith(`repos.${name}.`)) ?? null;
  const [stayed, cameOrWent] = partition(names, (name) => had.includes(name) && has.includes(name));

  const ofRepos = cameOrWent.map((repo): Change => {
    if (had.includes(repo)) return { action: 'repo.removed', repo, text: `Removed the repository ${repo}.` };
    const given = Object.entries(after).flatMap(([key, { shown }]) => {
      const own = key.slice(`repos.${repo}.`.length);
      return repoOf(key) === repo && own !== 'name' ? `${own}: ${shown ?? 'set'}` : [];
    });
    return { action: 'repo.added', repo, text: `Added the repository ${repo} (${given.join('; ')}).` };
  });
  const ofKeys = union(Object.keys(before), Object.keys(after)).flatMap((key): Change[] => {
    const repo = repoOf(key);
    if (before[key]?.digest === after[key]?.digest || (repo && !stayed.includes(repo))) return [];
    return [{ action: actionOf(key, repo), repo, text: sentence(key, before[key], after[key]) }];
  });
  return [...ofRepos, ...ofKeys];
}
