import { randomUUID } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import { isMap, type Document } from 'yaml';
import { setSetting } from '../config/settings-file.ts';
import type { SignInMethod, SignInResult } from '../contract/accounts.ts';
import { SkepError } from '../contract/errors.ts';
import { settingsSchema, type ForgeSettings } from '../contract/settings.ts';
import { isToken } from '../credentials/token.ts';
import { storedKindOf, type SecretKind } from '../credentials/vault.ts';
import { connectServer } from '../forge/connect.ts';
import { record } from '../ledger/audit.ts';
import { hurryIntents } from '../ledger/intents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Services } from '../services/services.ts';
import { cachedReplies, quotas } from '../store/tables/forge-state.ts';
import { repos } from '../store/tables/repos.ts';
import { findTarget, freeKey, type Target } from './server-address.ts';

/** The keys of a forge's entry that say how it signs in. A sign-in replaces them all. */
const SIGN_IN_KEYS = ['auth', 'token_env', 'app_id', 'app_key_env'] as const;
type SignInKeys = Partial<Record<(typeof SIGN_IN_KEYS)[number], string>>;

interface Plan {
  keys: SignInKeys;
  secret?: { kind: SecretKind; text: string };
}

function planOf(method: SignInMethod, { kind }: Target, env: NodeJS.ProcessEnv): Plan {
  // The name is not quoted: people paste the token itself here.
  const set = (variable: string): string => {
    if (/^[A-Za-z_]\w*$/.test(variable) && Object.hasOwn(env, variable)) return variable;
    throw new SkepError(
      'invalid',
      'Your environment has no variable of that name. Give its name, not its value; if you have just set it, start Skep again.',
    );
  };
  if (method.by === 'variable') return { keys: { token_env: set(method.variable) } };
  if (method.by === 'token') {
    if (isToken(method.token))
      return { keys: { auth: 'keychain' }, secret: { kind: 'token', text: method.token } };
    const fault = method.token ? 'holds spaces or other characters that no token has' : 'is empty';
    throw new SkepError('invalid', `The token ${fault}. Copy it again.`);
  }
  if (kind !== 'github')
    throw new SkepError('invalid', 'Gitea and Forgejo take a token or a token variable.');
  if (method.by === 'gh') return { keys: { auth: 'gh' } };
  const keys = { auth: 'app', app_id: method.appId };
  if (method.key) return { keys, secret: { kind: 'app-key', text: method.key } };
  if (method.keyVariable) return { keys: { ...keys, app_key_env: set(method.keyVariable) } };
  throw new SkepError('invalid', "Give the App's private key, or the variable that holds it.");
}

function writeKeys(document: Document, forge: string, keys: SignInKeys): void {
  if (!isMap(document.getIn(['forges', forge])))
    throw new SkepError(
      'refused',
      `Write out forges.${forge} in skep.yaml first: Skep cannot edit an alias.`,
    );
  for (const key of SIGN_IN_KEYS) setSetting(document, ['forges', forge, key], keys[key] ?? null);
}

/** They were another identity's. */
function dropReplies({ store, db }: Ledger, forge: string): void {
  store.write(() => {
    db.delete(cachedReplies).where(eq(cachedReplies.forge, forge)).run();
    db.delete(quotas).where(eq(quotas.forge, forge)).run();
  });
}

function dropUnusedSecrets({ ledger, credentials }: Services, url: string): void {
  const there = Object.values(ledger.settings.current.forges).filter((forge) => forge.url === url);
  for (const kind of ['token', 'app-key'] as const)
    if (!there.some((forge) => storedKindOf(forge) === kind)) credentials.vault.remove(url, kind);
}

/** Skep may now be somebody else, and signing in again by gh changes nothing that would wake the poller. */
function readAgain({ ledger, remotes }: Services, forge: string): void {
  const there = ledger.db
    .select()
    .from(repos)
    .where(and(eq(repos.forge, forge), eq(repos.active, true)))
    .all();
  for (const repo of there) {
    const remote = remotes.of(repo);
    // What waits for a permission may have it now.
    hurryIntents(ledger, repo.id);
    // A failure shows as the repository's problem, now or at its next poll.
    (repo.problem ? remote.sync() : remote.describe()).catch(() => undefined);
  }
}

export function forgeSettings({ settings }: Ledger, forge: string): ForgeSettings {
  const { forges } = settings.current;
  if (Object.hasOwn(forges, forge)) return forges[forge]!;
  const known = Object.keys(forges).join(', ') || 'none';
  throw new SkepError('not-found', `No forge is named "${forge}". Known: ${known}.`);
}

/** Nothing is saved, and the present sign-in stays, unless the forge accepts the new one. */
export async function signIn(
  services: Services,
  target: Target,
  method: SignInMethod,
  { anyway, signal }: { anyway: boolean; signal?: AbortSignal },
): Promise<SignInResult> {
  const { ledger, credentials } = services;
  const { store, db, now } = ledger;
  const { kind, url } = target;
  const { keys, secret } = planOf(method, target, await services.ownerEnv());
  const sealed = secret && (await credentials.vault.seal(secret.kind, secret.text));
  const settings = settingsSchema.parse({ forges: { trial: { kind, url, ...keys } } }).forges.trial!;
  // No key in the settings has a colon, so the trial meets no other identity's replies or limits.
  const trial = `trial:${randomUUID()}`;
  credentials.forget(url);
  try {
    const credential = credentials.of(settings, secret?.text);
    const found = await connectServer({ forge: trial, settings, credential, store, now }).account();
    // A token for public repositories must not quietly replace the one that reads a private one.
    const watched = db
      .select()
      .from(repos)
      .where(and(eq(repos.active, true), eq(repos.private, true)))
      .all();
    const needsPrivate = watched.some(({ location }) => location.startsWith(`${url}/`));
    const missing = found.missing.map((lack) =>
      lack.permission === 'repo' && needsPrivate ? { ...lack, optional: false } : lack,
    );
    const account = { ...found, missing };
    if (!anyway && account.missing.some(({ optional }) => !optional)) return { ...account, forge: null };
    signal?.throwIfAborted();

    let forge = '';
    ledger.settings.edit((document, current) => {
      const known = findTarget(current, { kind, url, forge: target.forge ?? undefined }).forge;
      forge = known ?? freeKey(current, target);
      if (!known) setSetting(document, ['forges', forge], { kind, url });
      writeKeys(document, forge, keys);
    });
    store.write(() => {
      if (secret) credentials.vault.save(url, secret.kind, sealed!);
      dropUnusedSecrets(services, url);
      dropReplies(ledger, forge);
      db.update(quotas).set({ forge }).where(eq(quotas.forge, trial)).run();
      record(ledger, {
        actor: 'owner',
        action: 'account.signed-in',
        text: `Signed in to ${url} as ${account.login}.`,
      });
    });
    readAgain(services, forge);
    return { ...account, forge };
  } finally {
    dropReplies(ledger, trial);
  }
}

/** The forge's entry stays, for its repositories. */
export function signOut(services: Services, forge: string): void {
  const { ledger, credentials } = services;
  const settings = forgeSettings(ledger, forge);
  const { url } = settings;
  if (storedKindOf(settings) !== 'token') ledger.settings.edit((document) => writeKeys(document, forge, {}));
  credentials.forget(url);
  ledger.store.write(() => {
    credentials.vault.remove(url, 'token');
    dropUnusedSecrets(services, url);
    dropReplies(ledger, forge);
    record(ledger, { actor: 'owner', action: 'account.signed-out', text: `Signed out of ${url}.` });
  });
}
