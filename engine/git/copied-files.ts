import { SCAN_LIMITS } from './concerns.ts';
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

  const sought = files
    // As latin1, every byte survives the trimming of the line ends round it.
    .map((file) => ({ ...file, core: Buffer.from(file.bytes.toString('latin1').trim(), 'latin1') }))
    .filter(({ core }) => core.length > 0);
  const listed = await mirror.read(['rev-list', '--objects', '--no-object-names', range]);
  const sizes = await objectSizes(mirror, listed.stdout.split('\n').filter(Boolean));
  // No copied file is this large, and the scan for secrets stops at such an object.
  for (const [id, size] of sizes) if (size > SCAN_LIMITS.fileBytes) sizes.delete(id);
  const published = new Published(mirror, [baseSha]);
  for await (const [, object] of readObjects(mirror, sizes)) {
    for (const { path, bytes, core } of sought) {
      const holds = core.length < DISTINCTIVE_BYTES ? object.equals(bytes) : object.includes(core);
      // It may be only a copy of the repository's own example.
      if (holds && !(await published.hasText(core.toString(), null))) return path;
    }
  }
  return null;
}
