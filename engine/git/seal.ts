import { createHash } from 'node:crypto';
import { SkepError } from '../contract/errors.ts';
import { withoutClosing } from '../contract/references.ts';
import type { GitConfig } from './environment.ts';
import { GitError } from './errors.ts';
import type { Mirror } from './mirror.ts';
import { ownerSettings, type GitOptions, type Identity } from './runner.ts';

/** What Skep adds to an agent's commits, which the agent cannot: it has no access to a key. */
export interface Seal {
  identity: Identity;
  signOff: boolean;
  /** How to reach the owner's key. Null leaves commits unsigned. */
  signing: Pick<GitOptions, 'config' | 'env'> | null;
}

export interface Series {
  runId: string;
  baseSha: string;
  pushedSha: string | null;
  /** The last of a contributor's commits, which stay as they are. */
  adoptedSha?: string | null;
  /** The change is a partial fix, so no message may close an issue. */
  isPartial?: boolean;
}

interface Sealed {
  kind: string;
  original: string;
  sealed: string;
}

/** What gpg and ssh-keygen need to find a key or its agent. */
const SIGNING_ENV = ['PATH', 'GNUPGHOME', 'SSH_AUTH_SOCK'];

/** The owner's settings for signing, as git would see them in `folder` if there is one. */
export function signingSettings(folder?: string): Promise<GitConfig> {
  return ownerSettings(/^(user\.signingkey|gpg\..+)$/, folder);
}

export async function ownerSigning(ownerEnv: NodeJS.ProcessEnv, folder?: string): Promise<Seal['signing']> {
  const env = SIGNING_ENV.flatMap((name): [string, string][] =>
    ownerEnv[name] ? [[name, ownerEnv[name]]] : [],
  );
  return { config: await signingSettings(folder), env: Object.fromEntries(env) };
}

/** A signature differs each time that it is made, so a ref remembers which commit stands for which. */
async function sealedSoFar(mirror: Mirror, runId: string): Promise<Sealed[]> {
  const { stdout } = await mirror.read([
    'for-each-ref',
    '--format=%(refname)/%(objectname)',
    `refs/sealed/${runId}`,
  ]);
  return [...stdout.matchAll(/(\w+)\/(\w+)\/(\w+)$/gm)].map(([, kind, original, sealed]) => ({
    kind: kind!,
    original: original!,
    sealed: sealed!,
  }));
}

async function amongPushed(mirror: Mirror, { baseSha, pushedSha }: Series, all: Sealed[]): Promise<Sealed[]> {
  if (pushedSha === null || all.length === 0) return [];
  const { stdout } = await mirror.read(['rev-list', `${baseSha}..${pushedSha}`]);
  return all.filter(({ sealed }) => stdout.includes(sealed));
}

/** The workspace's commits that were pushed under another id. */
export async function pushedOriginals(mirror: Mirror, series: Series): Promise<string[]> {
  if (series.pushedSha === null) return [];
  const pushed = await amongPushed(mirror, series, await sealedSoFar(mirror, series.runId));
  return pushed.map(({ original }) => original);
}

async function closesAnIssue(mirror: Mirror, sha: string): Promise<boolean> {
  const { stdout } = await mirror.read(['log', '--max-count=1', '--format=%B', sha]);
  return withoutClosing(stdout) !== stdout;
}

async function rewrite(
  mirror: Mirror,
  sha: string,
  parents: string[],
  seal: Seal | null,
  isPartial: boolean,
): Promise<string> {
  const format = '--format=format:%T%x00%an%x00%ae%x00%ad%x00%cd%x00%B';
  const { stdout } = await mirror.read(['log', '--max-count=1', '--date=raw', format, sha]);
  const [tree = '', author = '', address = '', authored = '', committed = '', written = ''] =
    stdout.split('\0');
  // The agent can put any name on a commit. The owner's key vouches only for their own.
  const { name, email } = seal?.identity ?? { name: author, email: address };
  let message = written.endsWith('\n') ? written : `${written}\n`;
  if (isPartial) message = withoutClosing(message);
  if (seal?.signOff) {
    const args = ['interpret-trailers', '--no-divider', '--if-exists=addIfDifferent'];
    const trailer = `--trailer=Signed-off-by: ${name} <${email}>`;
    message = (await mirror.read([...args, trailer], { input: message })).stdout;
  }
  const signing = seal?.signing;
  const env = {
    ...signing?.env,
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_AUTHOR_DATE: `@${authored}`,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
    GIT_COMMITTER_DATE: `@${committed}`,
  };
  const args = ['commit-tree', ...(signing ? ['-S'] : []), ...parents.flatMap((id) => ['-p', id]), tree];
  try {
    return (await mirror.read(args, { input: message, env, config: signing?.config })).stdout.trim();
  } catch (error) {
    if (!signing || !(error instanceof GitError)) throw error;
    throw new SkepError(
      'refused',
      `The commits could not be signed, so nothing was pushed: ${error.words.replace(/\.$/, '')}. Check that \`git commit -S\` works for you, or turn signing off for this repository, and retry.`,
      { cause: error },
    );
  }
}

/**
 * Returns the commit that stands for `headSha` once each new commit bears the seal. What was pushed stays as it
 * is, whatever the seal is now, so that a later round still follows from it.
 */
export async function sealCommits(
  mirror: Mirror,
  series: Series,
  headSha: string,
  seal: Seal | null,
): Promise<string> {
  const { runId, baseSha, pushedSha, adoptedSha, isPartial = false } = series;
  if (!seal && !isPartial && pushedSha === null) return headSha;
  const kind = createHash('sha256')
    .update(JSON.stringify(seal && [seal.identity, seal.signOff, seal.signing?.config]))
    .update(isPartial ? 'partial' : '')
    .digest('hex')
    .slice(0, 12);
  const all = await sealedSoFar(mirror, runId);
  const pushed = await amongPushed(mirror, series, all);
  const reusable = [...all.filter((one) => one.kind === kind), ...pushed];
  const standIns = new Map(reusable.map(({ original, sealed }) => [original, sealed]));
  const standInFor = (sha: string): string => standIns.get(sha) ?? sha;

  const range = [headSha, '--not', baseSha, pushedSha ?? baseSha, adoptedSha ?? baseSha, '--'];
  const { stdout } = await mirror.read(['rev-list', '--reverse', '--topo-order', '--parents', ...range]);
  for (const line of stdout.split('\n').filter(Boolean)) {
    const [sha = '', ...parents] = line.split(' ');
    if (standIns.has(sha)) continue;
    const hasMoved = parents.some((parent) => standIns.has(parent));
    if (!seal && !hasMoved && !(isPartial && (await closesAnIssue(mirror, sha)))) continue;
    const sealed = await rewrite(mirror, sha, parents.map(standInFor), seal, isPartial);
    await mirror.setRef(`refs/sealed/${runId}/${kind}/${sha}`, sealed);
    standIns.set(sha, sealed);
  }
  return standInFor(headSha);
}
