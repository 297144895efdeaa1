import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import which from 'which';
import { outputOf, run } from './commands.ts';

export interface CondaFile {
  /** A search term that finds it, such as `name=1.2`. */
  spec: string;
  fileName: string;
  sha256: string;
}

const CHANNEL = ['--override-channels', '--channel', 'conda-forge'];

function micromamba(purpose: string): string {
  const found = which.sync('micromamba', { nothrow: true });
  if (found) return found;
  throw new Error(
    `${purpose} comes from conda-forge, which needs micromamba on your PATH. Install it as ` +
      'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html says, then try again.',
  );
}

export function installFromConda(name: string, prefix: string): Promise<void> {
  return run(micromamba(name), ['create', '--quiet', '--yes', '--prefix', prefix, ...CHANNEL, name]);
}

/** Unpacks one file, without its dependencies, below `scratch`. Returns the folder that holds its contents. */
export async function unpackFromConda(purpose: string, file: CondaFile, scratch: string): Promise<string> {
  const program = micromamba(purpose);
  const found = outputOf(program, ['search', '--json', ...CHANNEL, file.spec]);
  if (!found) throw new Error(`${purpose} could not be looked up: conda-forge did not answer.`);
  const { result } = JSON.parse(found) as { result: { pkgs?: { fn: string; url: string }[] } };
  const url = result.pkgs?.find(({ fn }) => fn === file.fileName)?.url;
  if (!url) throw new Error(`${purpose} could not be found: conda-forge does not list ${file.fileName}.`);

  // micromamba ignores a hash in an address, so it only downloads here, and the check is ours.
  const download = ['create', '--quiet', '--yes', '--download-only', '--prefix', join(scratch, 'env'), url];
  await run(program, download, { CONDA_PKGS_DIRS: join(scratch, 'cache') });
  const name = readdirSync(scratch, { recursive: true, encoding: 'utf8' }).find(
    (path) => basename(path) === file.fileName,
  );
  if (!name) throw new Error(`${purpose} could not be downloaded: micromamba left no ${file.fileName}.`);
  const archive = join(scratch, name);
  if (createHash('sha256').update(readFileSync(archive)).digest('hex') !== file.sha256) {
    throw new Error(`${purpose} was refused: ${file.fileName} does not have the expected SHA-256 hash.`);
  }
  const contents = join(scratch, 'contents');
  await run(program, ['package', 'extract', archive, contents]);
  return contents;
}
