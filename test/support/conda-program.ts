import { existsSync, mkdirSync, mkdtempSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { installFromConda } from '../../build/conda.ts';

const CACHE = join(homedir(), '.cache', 'skep-tests');

/** A conda environment cannot be moved. Each installer builds its own, and the first to link to it wins. */
export async function condaBinFolder(name: string, version: string): Promise<string> {
  const installed = join(CACHE, `${name}-${version}`);
  if (!existsSync(installed)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${installed}-`);
    try {
      await installFromConda(`${name}=${version}`, join(draft, 'env'));
      symlinkSync(join(draft, 'env'), installed, 'junction');
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(installed)) throw error;
    }
  }
  return join(readlinkSync(installed), 'bin');
}

/** Installs it on first use. Returns why `suite` must skip, which is then said by name, or null. Under CI=true it throws instead. */
export async function condaSkipReason(name: string, version: string, suite: string): Promise<string | null> {
  try {
    await condaBinFolder(name, version);
    return null;
  } catch (error) {
    if (process.env.CI === 'true') throw error;
    const reason = `${name} ${version} could not be installed. ${String(error)}`;
    console.warn(`Skipping "${suite}": ${reason}`);
    return reason;
  }
}
