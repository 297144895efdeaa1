import { SkepError } from '../contract/errors.ts';
import type { RepoProposal } from '../contract/repos.ts';
import { LOCAL_FORGE } from '../contract/settings.ts';
import type { Forge, RepoFacts } from '../forge/forge.ts';
import type { Mirror } from '../git/mirror.ts';
import { signingSettings } from '../git/seal.ts';
import { locationOf, type Address } from '../remotes/remotes.ts';
import type { Services } from '../services/services.ts';
import { commitIdentity, ownerFolder } from '../workspaces/identity.ts';
import { detectFolders } from './detect-commands.ts';
import { detectConventions } from './detect-conventions.ts';
import type { Job } from './jobs.ts';
import { Tree } from './tree.ts';

/** Brings the default branch into the mirror. */
export async function download(
  { remotes }: Services,
  address: Address,
  job: Job,
): Promise<{ forge: Forge; mirror: Mirror; facts: RepoFacts; sha: string }> {
  job.signal.throwIfAborted();
  const { forge, mirror } = remotes.connect(address);
  const facts = await forge.describe();
  job.begin(`Downloading ${facts.defaultBranch}`);
  return { forge, mirror, facts, sha: await forge.fetchBranch(facts.defaultBranch) };
}

/** The commands proposed are those of `workdir`. */
export async function propose(
  services: Services,
  address: Address,
  job: Job,
  workdir: string | null = null,
): Promise<RepoProposal> {
  const { forge, mirror, facts, sha } = await download(services, address, job);
  job.begin('Reading its files and history');
  const tree = await Tree.of(mirror, sha);
  if (workdir && (await mirror.read(['ls-tree', '-d', sha, '--', `:(literal)${workdir}`])).stdout === '')
    throw new SkepError('not-found', `The repository has no folder ${workdir} on ${facts.defaultBranch}.`);
  const [folders, found, rules, identity, signing] = await Promise.all([
    detectFolders(tree, workdir),
    detectConventions(mirror, sha, tree),
    forge.rules(facts.defaultBranch).catch(() => null),
    commitIdentity(address.repo),
    signingSettings(ownerFolder(address.repo)),
  ]);
  const { setup, verify } = folders.find((folder) => folder.workdir === workdir)!;
  const hasKey = 'user.signingkey' in signing;
  const signOff = found.signOff !== null;
  const sign = rules?.signedCommits === true || (found.mostlySigned && hasKey);
  const notes = [
    !facts.canPush && `${facts.viewer} may not push here, so Skep can show its items but not work on them.`,
    !rules && `The rules of ${facts.defaultBranch} could not be read, so it may need signed commits.`,
    signOff && `${found.signOff}, so Skep will sign off in your name.`,
    rules?.signedCommits &&
      `${facts.defaultBranch} takes only signed commits, so Skep will sign with your key.`,
    !rules?.signedCommits &&
      found.mostlySigned &&
      `Most recent commits are signed${hasKey ? ', so Skep will sign with your key' : ', but git names no signing key of yours'}.`,
    (sign || signOff) && !identity && 'Git does not know your name and email. Give them under Conventions.',
  ];
  return {
    name: address.repo.name,
    forge: address.server?.kind ?? LOCAL_FORGE,
    location: locationOf(address),
    defaultBranch: facts.defaultBranch,
    folders,
    mergeMethods: facts.mergeMethods.filter((method) => rules?.mergeMethods?.includes(method) ?? true),
    templates: found.templates,
    identity,
    notes: notes.filter((note) => typeof note === 'string'),
    setup,
    verify,
    workdir,
    copy: {},
    merge: null,
    commit: { sign_off: signOff, sign },
    hosts: [],
    registries: true,
    surveys: [],
    title_style: found.conventional ? 'conventional' : 'plain',
    pull_template: found.templates[0] ?? null,
    coverage_badge: found.badge,
    work: {},
    review: {},
    sentinel: {},
    train: {},
    e2e: null,
  };
}
