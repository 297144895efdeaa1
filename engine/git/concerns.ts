import type { Concern } from '../contract/runs.ts';
import { definesCi } from './ci-paths.ts';
import type { Mirror } from './mirror.ts';
import {
  TREE_MODE,
  holdsBlob,
  lines,
  objectSizes,
  parseChanges,
  readObjects,
  type Change,
} from './objects.ts';
import { Published } from './published.ts';
import { secretFileKind } from './secret-rules.ts';
import { findSecret, scanForSecrets } from './secrets.ts';

export { findSecret };

const MB = 1024 * 1024;

/** Whatever lies past one of these is reported as `unscanned`. */
export const SCAN_LIMITS = {
  commits: 1000,
  changes: 20_000,
  fileBytes: 10 * MB,
  totalBytes: 100 * MB,
  concerns: 50,
};

interface Scan {
  mirror: Mirror;
  knownSecrets: string[];
  published: Published;
}

/**
 * What the owner must see before `headSha` is pushed. It covers every commit that `baseSha` lacks,
 * because a push also publishes what a later commit removed.
 */
export async function findConcerns(
  mirror: Mirror,
  baseSha: string,
  headSha: string,
  knownSecrets: string[] = [],
): Promise<Concern[]> {
  const [base, head] = await Promise.all([mirror.commit(baseSha), mirror.commit(headSha)]);
  const fork = (await mirror.mergeBase(base, head)) ?? base;
  const scan = { mirror, knownSecrets, published: new Published(mirror, [base, fork]) };

  const concerns = new Map<string, Concern>();
  for await (const concern of inspect(scan, base, fork, head)) {
    if (concerns.size === SCAN_LIMITS.concerns) {
      return [...concerns.values(), unscanned(`The scan stopped after ${SCAN_LIMITS.concerns} concerns.`)];
    }
    if (concern.path !== null && (await findSecret(concern.path, knownSecrets))) concern.path = null;
    concerns.set(JSON.stringify(concern), concern);
  }
  return [...concerns.values()];
}

async function* inspect(scan: Scan, base: string, fork: string, head: string): AsyncGenerator<Concern> {
  const { mirror } = scan;
  const listed = await mirror.read([
    'rev-list',
    `--max-count=${SCAN_LIMITS.commits + 1}`,
    `${base}..${head}`,
  ]);
  const commits = listed.stdout.split('\n').filter(Boolean);
  if (commits.length === 0) return;
  if (commits.splice(SCAN_LIMITS.commits).length > 0) {
    yield unscanned(`Only the newest ${SCAN_LIMITS.commits} commits were scanned.`);
  }

  // For a merge, -c lists what differs from every parent; the rest came from a commit that is scanned or published.
  // A merge can still bring back an old version that way, which the comparison with the fork shows.
  const compare = ['diff-tree', '-r', '-t', '--raw', '-z', '--no-renames', '--ignore-submodules=none'];
  const maxBytes = SCAN_LIMITS.changes * 400;
  const outputs = await Promise.all([
    mirror.read([...compare, '--stdin', '--root', '-c', '--no-commit-id'], {
      input: lines(commits),
      maxBytes,
    }),
    mirror.read([...compare, fork, head], { maxBytes }),
  ]);
  const lists = outputs.map(({ stdout }) => parseChanges(stdout).changes);
  if (
    outputs.some(({ truncated }) => truncated) ||
    lists.some(({ length }) => length > SCAN_LIMITS.changes)
  ) {
    yield unscanned('The commits change too many files to scan for secrets and CI definitions.');
    return;
  }
  const changes = lists.flat();

  for (const { path, oldMode, newMode } of changes) {
    if (oldMode === TREE_MODE || newMode === TREE_MODE || !definesCi(path)) continue;
    yield { kind: 'workflow', path, detail: 'It changes a CI definition, which a push could run.' };
  }
  yield* inspectNames(scan, changes);
  yield* inspectContent(scan, commits, changes);
}

async function* inspectNames(scan: Scan, changes: Change[]): AsyncGenerator<Concern> {
  const added = changes.filter(({ status }) => status === 'A');
  for (const { path, newMode } of added) {
    const kind = holdsBlob(newMode) && secretFileKind(path);
    if (kind) yield { kind: 'secret', path, detail: `It adds ${kind}, which usually holds secrets.` };
  }
  const paths = Buffer.from(lines(added.map(({ path }) => path)));
  for await (const kind of newSecrets(scan, paths, null)) {
    yield { kind: 'secret', path: null, detail: `The name of a file holds what looks like ${kind}.` };
  }
}

async function* inspectContent(scan: Scan, commits: string[], changes: Change[]): AsyncGenerator<Concern> {
  const edits = changes.filter(({ newMode, oldId, newId }) => holdsBlob(newMode) && oldId !== newId);
  // Some rules go by the file's name, so bytes that appear under several are scanned as an .npmrc if one is.
  const pathOf = new Map<string, string>();
  for (const { newId, path } of edits)
    if (!pathOf.has(newId) || path.endsWith('.npmrc')) pathOf.set(newId, path);
  const sizes = await objectSizes(scan.mirror, [...commits, ...pathOf.keys()]);

  let room = SCAN_LIMITS.totalBytes;
  for (const [id, size] of sizes) {
    if (size > SCAN_LIMITS.fileBytes) {
      const detail = `It is larger than ${SCAN_LIMITS.fileBytes / MB} MB, so it was not scanned for secrets.`;
      yield unscanned(detail, pathOf.get(id));
      sizes.delete(id);
    } else if ((room -= size) < 0) sizes.delete(id);
  }
  if (room < 0) yield unscanned(`Only the first ${SCAN_LIMITS.totalBytes / MB} MB were scanned for secrets.`);

  for await (const [id, bytes] of readObjects(scan.mirror, sizes)) {
    const path = pathOf.get(id) ?? null;
    const subject = path === null ? `The message of commit ${id.slice(0, 7)} holds` : 'A commit adds';
    for await (const kind of newSecrets(scan, bytes, path)) {
      yield { kind: 'secret', path, detail: `${subject} what looks like ${kind}.` };
    }
  }
}

/** Yields each kind of secret that the bytes hold and the base does not. */
async function* newSecrets(scan: Scan, bytes: Buffer, path: string | null): AsyncGenerator<string> {
  const kinds = new Set<string>();
  for await (const { kind, value } of scanForSecrets(bytes, scan.knownSecrets, path ?? undefined)) {
    if (kinds.has(kind) || (await scan.published.hasText(value, path))) continue;
    kinds.add(kind);
    yield kind;
  }
}

function unscanned(detail: string, path: string | null = null): Concern {
  return { kind: 'unscanned', path, detail };
}
