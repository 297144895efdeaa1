import type { Diff, FileDiff } from '../contract/diff.ts';
import type { Mirror } from './mirror.ts';
import { ABSENT_MODE, SUBMODULE_MODE, holdsBlob, objectSizes, parseChanges, type Change } from './objects.ts';

const MB = 1024 * 1024;

/** Past any of these a file is still listed, as `too-large`. */
export const DIFF_LIMITS = {
  /** Either version of a file. Its lines are then not counted. */
  fileBytes: 4 * MB,
  /** All the patches that are kept. */
  totalBytes: 10 * MB,
  /** All that git prints, including the patches that are left out. */
  outputBytes: 32 * MB,
};

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const SPECIAL_MODES: Record<string, string> = {
  '120000': 'a symbolic link',
  [SUBMODULE_MODE]: 'a submodule',
};

/** What `headSha` changes since it parted from `baseSha`. */
export async function readDiff(mirror: Mirror, baseSha: string, headSha: string): Promise<Diff> {
  // Starting a process holds the event loop, so git is asked which commit is missing only when one is.
  const start = await mirror.mergeBase(baseSha, headSha).catch(async (error: unknown) => {
    for (const sha of [baseSha, headSha]) await mirror.commit(sha);
    throw error;
  });
  return { baseSha, headSha, files: await compareTrees(mirror, start ?? EMPTY_TREE, headSha) };
}

/** The list of files, which is always whole, and their patches, which may be cut off. */
async function printChanges(
  mirror: Mirror,
  start: string,
  end: string,
): Promise<{ listing: string; patches: Buffer; truncated: boolean }> {
  const list = ['diff-tree', '-r', '--find-renames', '--ignore-submodules=none', '--raw', '--numstat', '-z'];
  const sides = ['--end-of-options', start, end];
  // Git treats a file above the threshold as binary, without loading it.
  const config = { 'core.bigFileThreshold': String(DIFF_LIMITS.fileBytes) };
  const { stdout, truncated } = await mirror.readBytes([...list, '--patch', ...sides], {
    config,
    maxBytes: DIFF_LIMITS.outputBytes,
  });
  // No field of the list is empty, and an empty one follows it.
  const gap = stdout.indexOf('\0\0');
  if (gap >= 0)
    return { listing: stdout.toString('utf8', 0, gap), patches: stdout.subarray(gap + 2), truncated };
  const listing = truncated ? (await mirror.read([...list, ...sides], { config })).stdout : stdout.toString();
  return { listing, patches: Buffer.alloc(0), truncated };
}

/** Takes the object ids of two trees or commits. */
export async function compareTrees(mirror: Mirror, start: string, end: string): Promise<FileDiff[]> {
  const { listing, patches, truncated } = await printChanges(mirror, start, end);
  const { changes, rest } = parseChanges(listing);
  const counts = lineCounts(rest);
  const sizes = await objectSizes(mirror, changes.filter((_, index) => !counts[index]).flatMap(blobsOf));
  const sections = hunksByFile(patches);
  if (truncated) sections.pop();

  let nextSection = 0;
  let room = DIFF_LIMITS.totalBytes;
  return changes.map((change, index): FileDiff => {
    // Git prints a change of type as a deletion and then an addition.
    const parts = sections.slice(nextSection, (nextSection += change.status === 'T' ? 2 : 1));
    const size = parts.reduce((sum, part) => sum + part.length, 0);
    let omitted: FileDiff['omitted'] = null;
    if (change.oldId === change.newId && change.status !== 'T') omitted = null;
    else if (!counts[index]) {
      omitted = blobsOf(change).some((id) => sizes.get(id)! > DIFF_LIMITS.fileBytes) ? 'too-large' : 'binary';
    } else if (nextSection > sections.length || size > room) {
      omitted = 'too-large';
    } else room -= size;
    return {
      path: change.path,
      from: change.from,
      status: STATUSES[change.status] ?? 'modified',
      additions: counts[index]?.additions ?? 0,
      deletions: counts[index]?.deletions ?? 0,
      patch: omitted ? '' : parts.join(''),
      mode: modeInWords(change),
      omitted,
    };
  });
}

function blobsOf({ oldMode, oldId, newMode, newId }: Change): string[] {
  return [...(holdsBlob(oldMode) ? [oldId] : []), ...(holdsBlob(newMode) ? [newId] : [])];
}

/** Reads the fields of `--numstat -z`. Null stands for a file that git did not compare by line. */
function lineCounts(fields: string[]): ({ additions: number; deletions: number } | null)[] {
  const counts = [];
  for (let at = 0; fields[at]; at++) {
    const [added, deleted, ...name] = fields[at]!.split('\t');
    counts.push(added === '-' ? null : { additions: Number(added), deletions: Number(deleted) });
    const namesFollow = name.join('\t') === '';
    if (namesFollow) at += 2;
  }
  return counts;
}

/** Content cannot pass for a header, since each of its lines has a prefix and a line break in a name is escaped. */
function hunksByFile(output: Buffer): Buffer[] {
  const sections: Buffer[] = [];
  for (let start = 0; start < output.length;) {
    const end = output.indexOf('\ndiff --git ', start) + 1 || output.length;
    const section = output.subarray(start, end);
    sections.push(section.subarray(section.indexOf('\n@@ ') + 1 || section.length));
    start = end;
  }
  return sections;
}

function modeInWords({ oldMode, newMode }: Change): string | null {
  const [was, is] = [SPECIAL_MODES[oldMode], SPECIAL_MODES[newMode]];
  const executable = newMode === '100755';
  if (newMode === ABSENT_MODE) return was ?? null;
  if (oldMode === ABSENT_MODE) return is ?? (executable ? 'executable' : null);
  if (oldMode === newMode) return is ?? null;
  if (is) return `now ${is}`;
  if (executable) return 'now executable';
  return was ? `no longer ${was}` : 'no longer executable';
}
