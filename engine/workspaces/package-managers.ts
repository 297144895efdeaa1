import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { OwnerRegistries } from '../sandbox/owner-registries.ts';

const CARGO_DOWNLOADS = ['registry', 'git'];
const CARGO_LOCKS = ['.package-cache', '.package-cache-mutate'];
/** pyenv rewrites its shims after a `pip install`, and fails the command when it cannot. */
const PYENV_HOOK = 'if [ -n "$SKEP_CONFINED" ]; then pyenv-rehash() { :; }; export -f pyenv-rehash; fi\n';

export interface PackageFolders {
  /** Read-only inside. */
  settings: string;
  /** Shared with other runs on the repository. */
  cache: string;
  /** The seat's own. Cargo obeys the settings and programs in its home, so only its downloads are shared. */
  cargoHome: string;
}

export async function writeToolSettings(folder: string, { npm, pip, cargo }: OwnerRegistries): Promise<void> {
  const files = { npmrc: npm, 'pip.conf': pip, 'cargo.toml': cargo, 'pyenv/exec/skep.bash': PYENV_HOOK };
  await mkdir(join(folder, 'pyenv', 'exec'), { recursive: true });
  await Promise.all(
    Object.entries(files).map(([name, text]) => writeFileAtomic(join(folder, name), text, { fsync: false })),
  );
}

/**
 * Confined code can write in these folders. Making a folder or a link directly in one follows nothing that it
 * left there, and where that fails cargo only starts cold.
 */
export async function linkCargoHome({ settings, cache, cargoHome }: PackageFolders): Promise<void> {
  const shared = (name: string): string => join(cache, `cargo-${name}`);
  await Promise.allSettled([
    ...CARGO_DOWNLOADS.map((name) => mkdir(shared(name))),
    ...CARGO_DOWNLOADS.map((name) => symlink(shared(name), join(cargoHome, name), 'junction')),
    ...CARGO_LOCKS.map((name) => symlink(shared(name), join(cargoHome, name))),
    symlink(join(settings, 'cargo.toml'), join(cargoHome, 'config.toml')),
  ]);
}

export function packageEnvironment({ settings, cache, cargoHome }: PackageFolders): Record<string, string> {
  return {
    // As files, which the repository's own .npmrc outranks. It would not outrank a variable.
    npm_config_globalconfig: join(settings, 'npmrc'),
    PIP_CONFIG_FILE: join(settings, 'pip.conf'),
    PYENV_HOOK_PATH: join(settings, 'pyenv'),
    CARGO_HOME: cargoHome,
    XDG_CACHE_HOME: cache,
    npm_config_cache: join(cache, 'npm'),
    PNPM_HOME: join(cache, 'pnpm-home'),
    YARN_GLOBAL_FOLDER: join(cache, 'yarn-global'),
    BUN_INSTALL_CACHE_DIR: join(cache, 'bun'),
    PIP_CACHE_DIR: join(cache, 'pip'),
    GOCACHE: join(cache, 'go-build'),
    GOMODCACHE: join(cache, 'go-modules'),
  };
}
