import { parseTable, tableOf, type Table } from '../tables.ts';
import { pace } from '../pace.ts';
import { blankArchive, type Lock, type Locked } from './lock.ts';
import { blankDependencies, isRange } from './manifests.ts';

const DESCRIPTIVE = new Set(
  'version dev optional devOptional peer license engines funding deprecated bin os cpu libc peerDependenciesMeta'.split(
    ' ',
  ),
);
const NEEDS = new Set(['dependencies', 'optionalDependencies', 'peerDependencies', 'requires']);
const FOLDER = 'node_modules/';

export async function readNpmLock(text: string): Promise<Lock | null> {
  await pace();
  const lock = parseTable(text);
  if (!lock) return null;
  const { packages, dependencies, ...top } = lock;
  const entries: Locked[] = [];
  const own: [string, Table][] = [];
  for (const [place, value] of Object.entries(tableOf(packages))) {
    await pace();
    const at = place.lastIndexOf(FOLDER);
    if (at < 0 || place.includes('..')) own.push([place, blankDependencies(tableOf(value))]);
    else entries.push(entryOf(place.slice(at + FOLDER.length), tableOf(value)));
  }
  // The first two versions of the format nest their entries.
  const nested = Object.entries(tableOf(dependencies));
  for (const [name, value] of nested) {
    await pace();
    const { dependencies: inner, ...fields } = tableOf(value);
    entries.push(entryOf(name, fields));
    for (const pair of Object.entries(tableOf(inner))) nested.push(pair);
  }
  return { entries, rest: { top, own } };
}

function entryOf(name: string, fields: Table): Locked {
  const version = typeof fields.version === 'string' ? fields.version : '';
  const realName = typeof fields.name === 'string' ? fields.name : name;
  const origin = Object.entries(fields).flatMap(([key, value]): unknown[] => {
    if (key === 'version' && !isRange(value)) return [[key, value]];
    if (DESCRIPTIVE.has(key)) return [];
    if (key === 'integrity') return value ? [key] : [];
    if (NEEDS.has(key))
      return Object.entries(tableOf(value)).filter(
        ([, spec]) => !isRange(spec) && !/^[*x]?$/.test(String(spec)),
      );
    return [[key, key === 'resolved' ? blankArchive(String(value), { name: realName, version }) : value]];
  });
  return { name, version, origin: JSON.stringify(origin), checksums: [String(fields.integrity)] };
}
