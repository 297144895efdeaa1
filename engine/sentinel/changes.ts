import { posix } from 'node:path';
import type { Mirror } from '../git/mirror.ts';
import { ABSENT_MODE, holdsBlob, parseChanges, type Change } from '../git/objects.ts';
import { compareLines, type ChangedFile, type Version } from './changed-file.ts';
import { pace } from './pace.ts';
import { OWNERS, fold, isMedia, isProse, isTest, isWorkflow } from './paths.ts';
import { EXECUTABLE_MODE, type Blobs } from './tree.ts';

export async function listChanges(
  mirror: Mirror,
  start: string,
  head: string,
): Promise<{ changes: Change[]; lines: number }> {
  const compare = ['diff-tree', '-r', '--find-renames', '--ignore-submodules=none', start, head];
  const { stdout } = await mirror.read([...compare, '--raw', '--shortstat', '-z']);
  const { changes, rest } = parseChanges(stdout);
  const counts = [...rest.join('').matchAll(/(\d+) (?:insertion|deletion)/g)];
  return { changes, lines: counts.reduce((sum, [, count]) => sum + Number(count), 0) };
}

function isWorthReading(path: string, mode: string): boolean {
  return holdsBlob(mode) && (mode === EXECUTABLE_MODE || !isMedia(fold(path)));
}

function blobsToRead({ path, from, oldMode, oldId, newMode, newId }: Change): string[] {
  return [
    ...(isWorthReading(from ?? path, oldMode) ? [oldId] : []),
    ...(isWorthReading(path, newMode) ? [newId] : []),
  ];
}

/** A file whose role changes is new in that role, every line of it. */
function roleOf({ name, mode }: Version): string {
  const isInert = isProse(name) && mode !== EXECUTABLE_MODE;
  return [
    isInert,
    isWorkflow(name) && posix.dirname(name) + posix.extname(name),
    OWNERS.test(name) && name,
  ].join();
}

/** `a` for `test/a.js`, `test-a.js` and `a.spec.ts` alike. */
function subjectOf(path: string): string {
  return posix.basename(fold(path)).replace(/^test[_-]|([_-](test|spec))?\..*/g, '');
}

/** A test that moves and is rewritten at once, as for another runner, is no rename to git. */
async function joinMovedTests(changes: Change[]): Promise<Change[]> {
  const arrivals = new Map<string, Change>();
  for (const change of changes) {
    await pace();
    if (change.status === 'A' && isTest(fold(change.path))) arrivals.set(subjectOf(change.path), change);
  }
  const joined = new Set(changes);
  for (const change of changes) {
    await pace();
    const { status, path, oldMode, oldId } = change;
    const arrival = status === 'D' && isTest(fold(path)) && arrivals.get(subjectOf(path));
    if (!arrival || !joined.delete(arrival)) continue;
    joined.delete(change);
    joined.add({ ...arrival, status: 'R', from: path, oldMode, oldId });
  }
  return [...joined];
}

export async function readFiles(listed: Change[], blobs: Blobs): Promise<ChangedFile[]> {
  const changes = await joinMovedTests(listed);
  const ids: string[] = [];
  for (const change of changes) {
    await pace();
    ids.push(...blobsToRead(change));
  }
  await blobs.load(ids);
  const files: ChangedFile[] = [];
  for (const change of changes) {
    await pace();
    files.push(await readFile(change, blobs));
  }
  return files;
}

async function readFile(change: Change, blobs: Blobs): Promise<ChangedFile> {
  const version = async (path: string, mode: string, id: string): Promise<Version | null> =>
    mode === ABSENT_MODE
      ? null
      : { path, name: fold(path), mode, text: isWorthReading(path, mode) ? await blobs.text(id) : '' };
  const before = await version(change.from ?? change.path, change.oldMode, change.oldId);
  const after = await version(change.path, change.newMode, change.newId);
  const isRecast = before && after && roleOf(before) !== roleOf(after);
  const lines = await compareLines(isRecast ? '' : (before?.text ?? ''), after?.text ?? '');
  return { path: change.path, name: fold(change.path), before, after, ...lines };
}
