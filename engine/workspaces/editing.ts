import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { disarmGit } from './folders.ts';
import type { RunSpace } from './run-space.ts';

const EDITED = 'opened-in-editor';

/** An editor runs git outside the sandbox, so nothing that the agent configured may stay. */
export async function readyForEditor({ folder, work }: RunSpace): Promise<void> {
  await disarmGit(work.checkout);
  await mkdir(join(work.checkout, '.git', 'hooks'), { recursive: true });
  await writeFile(join(folder, EDITED), '');
}

/** The editor may still be open when the agent comes back, so from then on the agent cannot configure git there. */
export function gitToProtect({ folder, work }: RunSpace): string[] {
  return existsSync(join(folder, EDITED))
    ? ['config', 'hooks'].map((name) => join(work.checkout, '.git', name))
    : [];
}
