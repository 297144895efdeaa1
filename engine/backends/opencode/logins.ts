import { isEqual, Mutex, omit, pickBy } from 'es-toolkit';
import { z } from 'zod';
import type { CliSetup } from '../cli.ts';
import { readJson, replaceJson } from '../run-files.ts';

/** Where OpenCode keeps its logins, in a folder that `homeEnvironment` names. */
export const LOGINS = 'data/opencode/auth.json';
export const SHARED_LOGINS = 'auth.json';
/** The providers that the owner has signed in to. No run can add to it. */
const SIGNED_IN = 'signed-in.json';

const FORGE_PROVIDER = /github|gitlab/i;
const FORGE_TOKEN = /\b(gh[pousr]_|github_pat_|gl[a-z]{2,4}-)\w/;

const entries = z.record(z.string(), z.unknown()).catch({});
// The third kind, `wellknown`, makes OpenCode load settings and code from an address in the file.
const login = z.looseObject({ type: z.enum(['api', 'oauth']) });
/** What OpenCode's own Copilot sign-in stores. It asks GitHub for `read:user` and nothing else. */
const copilotSignIn = z.object({
  type: z.literal('oauth'),
  refresh: z.string().startsWith('gho_'),
  access: z.string().startsWith('gho_'),
});

export interface Logins {
  /** The providers whose logins are in the shared file. */
  usable: string[];
  withheld: string[];
}

function isSafeForRuns(entry: unknown, provider: string): boolean {
  if (!login.safeParse(entry).success) return false;
  if (provider === 'github-copilot') return copilotSignIn.safeParse(entry).success;
  return !FORGE_PROVIDER.test(provider) && !FORGE_TOKEN.test(JSON.stringify(entry));
}

const oneAtATime = new Mutex();

/**
 * The sign-in runs unconfined, so it reads nothing that a run can write: it saves into Skep's own home for OpenCode.
 * From there each safe login moves to the file that runs share, in which they renew its token.
 */
export async function collectLogins({ ownHome, signInFolder }: CliSetup): Promise<Logins> {
  await oneAtATime.acquire();
  try {
    const saved = entries.parse(await readJson(ownHome, LOGINS));
    const fresh = pickBy(saved, isSafeForRuns);
    const known = z
      .array(z.string())
      .catch([])
      .parse(await readJson(ownHome, SIGNED_IN));
    const shared = entries.parse(await readJson(signInFolder, SHARED_LOGINS));
    const kept = pickBy(shared, (entry, id) => known.includes(id) && isSafeForRuns(entry, id));
    const usable = { ...kept, ...fresh };
    const withheld = omit(saved, Object.keys(fresh));

    // A file that a run is halfway through writing reads as empty, and is left alone.
    if (!isEqual(usable, shared)) await replaceJson(signInFolder, SHARED_LOGINS, usable);
    if (Object.keys(fresh).length > 0) {
      await replaceJson(ownHome, SIGNED_IN, [...new Set([...known, ...Object.keys(fresh)])]);
      await replaceJson(ownHome, LOGINS, withheld);
    }
    return { usable: Object.keys(usable), withheld: Object.keys(withheld) };
  } finally {
    oneAtATime.release();
  }
}
