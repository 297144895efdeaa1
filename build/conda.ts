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

/** Installs one file without its dependencies. micromamba refuses it unless it has the given hash. */
export async function unpackFromConda(purpose: string, file: CondaFile, prefix: string): Promise<void> {
  const program = micromamba(purpose);
  const found = outputOf(program, ['search', '--json', ...CHANNEL, file.spec]);
  if (!found) throw new Error(`${purpose} could not be looked up: conda-forge did not answer.`);
  const { result } = JSON.parse(found) as { result: { pkgs?: { fn: string; url: string }[] } };
  const url = result.pkgs?.find(({ fn }) => fn === file.fileName)?.url;
  if (!url) throw new Error(`${purpose} could not be found: conda-forge does not list ${file.fileName}.`);
  await run(program, ['create', '--quiet', '--yes', '--prefix', prefix, `${url}#sha256:${file.sha256}`]);
}
