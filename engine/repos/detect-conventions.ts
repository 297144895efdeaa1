import { isConventional } from '../contract/titles.ts';
import type { Mirror } from '../git/mirror.ts';
import { objectSizes, readObjects } from '../git/objects.ts';
import type { Tree } from './tree.ts';

export interface Conventions {
  /** Why the repository seems to want it; null if it does not. */
  signOff: string | null;
  conventional: boolean;
  mostlySigned: boolean;
  templates: string[];
  badge: string | null;
}

const RECENT_COMMITS = 30;
const TEMPLATE = /^((\.github|\.gitea|\.forgejo|docs)\/)?pull_request_template(\.md|\.txt|\/[^/]+\.md)?$/i;
const DCO_FILE = /^(DCO(\.md|\.txt)?|\.github\/dco\.ya?ml)$/i;
const COMMITLINT = /^(\.commitlintrc(\.\w+)?|commitlint\.config\.\w+)$/;
/** Skep will fetch the badge, so a README cannot name just any address. */
const BADGE =
  /https:\/\/(?:(?:codecov\.io|coveralls\.io)\/[^\s"'<>)\]]*badge\.svg|(?:img\.shields\.io|badgen\.net)\/[^\s"'<>)\]]*(?:coverage|codecov|coveralls))[^\s"'<>)\]]*/i;

async function recentCommits(mirror: Mirror, sha: string): Promise<{ header: string; message: string }[]> {
  const { stdout } = await mirror.read(['rev-list', '--no-merges', `--max-count=${RECENT_COMMITS}`, sha]);
  const sizes = await objectSizes(mirror, stdout.split('\n').filter(Boolean));
  const commits = (await Array.fromAsync(readObjects(mirror, sizes))).map(([, bytes]) => {
    const [header = '', ...paragraphs] = bytes.toString().split('\n\n');
    return { header, message: paragraphs.join('\n\n') };
  });
  // Bots sign off and write conventional titles wherever they go.
  return commits.filter(({ header }) => !/^author .*\[bot\]/m.test(header));
}

function most<Value>(values: Value[], holds: (value: Value) => boolean): boolean {
  return values.length >= 2 && values.filter(holds).length >= values.length * 0.6;
}

export async function detectConventions(mirror: Mirror, sha: string, tree: Tree): Promise<Conventions> {
  const readmes = tree.paths.filter((path) => /^readme(\.\w+)?$/i.test(path));
  const [commits, texts] = await Promise.all([recentCommits(mirror, sha), tree.read(readmes)]);
  const dco = tree.paths.find((path) => DCO_FILE.test(path));
  const signedOff = most(commits, ({ message }) => /^Signed-off-by: /m.test(message));
  // GitHub signs what it merges itself, which says nothing of the repository's habits.
  const byPeople = commits.filter(({ header }) => !/^committer .*<noreply@github\.com>/m.test(header));
  return {
    signOff: dco ? `The repository has ${dco}` : signedOff ? 'Most recent commits are signed off' : null,
    conventional:
      tree.paths.some((path) => COMMITLINT.test(path)) ||
      most(commits, ({ message }) => isConventional(message)),
    mostlySigned: most(byPeople, ({ header }) => /^gpgsig /m.test(header)),
    // The single template before those of a folder.
    templates: tree.paths.filter((path) => TEMPLATE.test(path)).sort((a, b) => a.length - b.length),
    badge: BADGE.exec([...texts.values()].join('\n'))?.[0].replaceAll('&amp;', '&') ?? null,
  };
}
