import { isDeepStrictEqual } from 'node:util';
import { pace } from '../pace.ts';

/** One version of one package. */
export interface Locked {
  name: string;
  version: string;
  /** All that the entry says besides versions, checksums and plain descriptions, so also whatever is not understood. */
  origin: string;
  checksums: string[];
}

export interface Lock {
  entries: Locked[];
  /** What lies outside the entries, with versions blanked. */
  rest: unknown;
}

export type LockReader = (text: string) => Promise<Lock | null>;

/** Stands for the archive of exactly this name and version. Any other address stays as it is. */
export function blankArchive(address: string, { name, version }: Pick<Locked, 'name' | 'version'>): string {
  const archive = `/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
  const isPlain = /^(@\w[\w.-]*\/)?\w[\w.-]*$/.test(name) && /^\d[\w.+-]*$/.test(version);
  return isPlain && address.endsWith(archive) ? `${address.slice(0, -archive.length)}/\0` : address;
}

/** What a package that the lock never had may not bring. */
const UNUSUAL =
  /git[+:@]|\b(github|file|link|portal|patch|workspace):|"(hasInstallScript|link|name)"|requiresBuild|\b(git|path|directory|editable|virtual) = /i;

/**
 * Whether every package still comes from where it did. A bump may bring in indirect dependencies,
 * but only from where others already come.
 */
export function onlyVersionsMove(read: LockReader): (before: string, after: string) => Promise<boolean> {
  return async (before, after) => {
    const [old, now] = [await read(before), await read(after)];
    if (!old || !now || !isDeepStrictEqual(old.rest, now.rest)) return false;
    const known = Map.groupBy(old.entries, ({ name }) => name);
    const usual = new Set(old.entries.map(({ origin }) => origin));
    for (const entry of now.entries) {
      await pace();
      const earlier = known.get(entry.name);
      const isSound = earlier
        ? followsFrom(entry, earlier)
        : usual.has(entry.origin) && !UNUSUAL.test(entry.origin);
      if (!isSound) return false;
    }
    return true;
  };
}

function followsFrom(entry: Locked, earlier: Locked[]): boolean {
  const fromThere = earlier.filter(({ origin }) => origin === entry.origin);
  const same = fromThere.filter(({ version }) => version === entry.version);
  // A published version never changes, so neither do its checksums.
  return same.length > 0
    ? same.some(({ checksums }) => isDeepStrictEqual(checksums, entry.checksums))
    : fromThere.length > 0;
}
