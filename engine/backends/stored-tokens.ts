import { glob, readdir } from 'node:fs/promises';
import { flattenObject, isPlainObject } from 'es-toolkit';
import type { Home } from '../config/home.ts';
import { signInFolderOf } from './folders.ts';
import { readJson } from './run-files.ts';

const TOKEN_FIELD = /(token|key|secret|access|refresh)$/i;
/** Runs can write in these folders, so there is a bound on what is taken from them. */
const MOST = { files: 10, tokens: 20 };

/** The tokens of the sign-ins that Skep keeps for CLIs. Runs can read them, so they count as known secrets. */
export async function storedTokens(home: Home): Promise<string[]> {
  const ofBackend = async (backend: string): Promise<string[]> => {
    const folder = signInFolderOf(home, backend);
    const files = await Array.fromAsync(glob(['{,.}*.json', '{,.}*/{,.}*.json'], { cwd: folder }));
    const stored = await Promise.all(files.slice(0, MOST.files).map((file) => readJson(folder, file)));
    return stored
      .flatMap((json) => (isPlainObject(json) ? Object.entries<unknown>(flattenObject(json)) : []))
      .flatMap(([field, value]) =>
        TOKEN_FIELD.test(field) && typeof value === 'string' && /^\S{16,8000}$/.test(value) ? value : [],
      )
      .slice(0, MOST.tokens);
  };
  return (await Promise.all((await readdir(home.agents).catch(() => [])).map(ofBackend))).flat();
}
