import type { Mirror } from './mirror.ts';
import { objectSizes, readObjects } from './objects.ts';
import { Published } from './published.ts';

/** One of the owner's files, put in a checkout at `path`. */
export interface CopiedFile {
  path: string;
  bytes: Buffer;
}

/** Shorter text could be in another file by chance, so only an exact copy counts. */
const DISTINCTIVE_BYTES = 16;
/** Enough to know a file by. */
const MOST_LINES = 200;

/** GitHub takes no larger file. Past it, the scan for secrets still stops the push. */
const LARGEST_OBJECT = 100 * 1024 * 1024;

/** What a file says, whatever git or an editor does to its line ends, blank lines and comments. */
function linesOf({ bytes }: CopiedFile): Buffer[] {
  // As latin1, every byte survives.
  const lines = bytes
    .toString('latin1')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  const stated = lines.filter((line) => !line.startsWith('#'));
  return (stated.length > 0 ? stated : lines).slice(0, MOST_LINES).map((line) => Buffer.from(line, 'latin1'));
}

/** Returns a test of whether some bytes hold all that the file says. */
export function copyDetector(file: CopiedFile): (bytes: Buffer) => boolean {
  const lines = linesOf(file);
  const size = lines.reduce((sum, line) => sum + line.length, 0);
  if (size === 0) return () => false;
  if (size < DISTINCTIVE_BYTES) return (bytes) => bytes.equals(file.bytes);
  return (bytes) => lines.every((line) => bytes.includes(line));
}

/** It may be only a copy of the repository's own example. */
async function isPublished(published: Published, file: CopiedFile): Promise<boolean> {
  for (const line of linesOf(file)) if (!(await published.hasText(line.toString(), null))) return false;
  return true;
}

/** The path of a copied file that any commit after the base holds: under its own name or another, or inside a file or message. */
export async function findCopiedFile(
  mirror: Mirror,
  baseSha: string,
  headSha: string,
  files: CopiedFile[],
): Promise<string | null> {
  if (files.length === 0) return null;
  const range = `${baseSha}..${headSha}`;
  for (const { path } of files) {
    const args = ['rev-list', '--count', '--full-history', range, '--', `:(literal,icase)${path}`];
    if (Number((await mirror.read(args)).stdout) > 0) return path;
  }

  const sought = files.map((file) => ({ file, isIn: copyDetector(file) }));
  const listed = await mirror.read(['rev-list', '--objects', '--no-object-names', range]);
  const sizes = await objectSizes(mirror, listed.stdout.split('\n').filter(Boolean));
  for (const [id, size] of sizes) if (size > LARGEST_OBJECT) sizes.delete(id);
  const published = new Published(mirror, [baseSha]);
  for await (const [, object] of readObjects(mirror, sizes)) {
    for (const { file, isIn } of sought) {
      if (isIn(object) && !(await isPublished(published, file))) return file.path;
    }
  }
  return null;
}
