// A real engine and the GitHub stand-in, on one simulated clock.
import type { Engine } from '../../engine/host.ts';
import { temporaryFolder } from '../support/git.ts';
import { startGitHub, type GitHubRepo } from '../support/github/index.ts';
import { engineOn, VirtualClock } from '../support/virtual-time.ts';
import type { Figure } from './report.ts';

const [REPOS, PULLS, ISSUES_EACH, CHANGES] = [20, 50, 30, 8];
const MINUTE = 60_000;

function shows(engine: Engine, repo: GitHubRepo, number: number, wanted: (item: any) => boolean) {
  let item: unknown;
  engine.subscribe('item', { item: `${repo.name}#${number}` }, ({ meta }) => (item = meta))();
  return item !== null && wanted(item);
}

export async function githubFigures(random: () => number): Promise<Figure[]> {
  const clock = new VirtualClock();
  const github = await startGitHub({ now: clock.now, check: false });
  const repos: GitHubRepo[] = [];
  while (repos.length < REPOS) repos.push(await github.createRepo());
  const pick = <Value>(values: Value[]) => values[Math.floor(random() * values.length)]!;
  for (const repo of repos)
    for (let count = 0; count < ISSUES_EACH; count++) await repo.openIssue({ title: 'An issue' });
  const pulls = [];
  while (pulls.length < PULLS) {
    const repo = pick(repos);
    const pull = await repo.openPull({ title: 'A change' });
    await repo.checkRun(pull.headSha, 'build', 'success');
    pulls.push({ repo, ...pull });
  }

  const engine = await engineOn(github, repos, clock, temporaryFolder());
  const pass = (ms: number, done?: () => boolean) => clock.run(ms, REPOS, done);
  /** Makes a change at a random moment, and gives the seconds until the store shows it. */
  async function secondsToNotice(change: () => Promise<() => boolean>) {
    await pass(random() * MINUTE);
    const [isShown, from] = [await change(), clock.time];
    await pass(30 * MINUTE, isShown);
    return (clock.time - from) / 1000;
  }
  const rerun = ({ repo, headSha, number }: (typeof pulls)[number], state: 'in_progress' | 'success') =>
    secondsToNotice(async () => {
      await repo.checkRun(headSha, 'build', state);
      return () =>
        shows(
          engine,
          repo,
          number,
          ({ checks }) => checks[0].state === (state === 'success' ? 'passed' : 'pending'),
        );
    });

  try {
    await pass(5 * MINUTE);
    github.requests.length = 0;
    await pass(60 * MINUTE);
    const charged = github.requests.reduce((sum, request) => sum + (request.charged ? request.cost : 0), 0);
    const sent = github.requests.length;

    const [quiet, inFlight]: [number[], number[]] = [[], []];
    for (let count = 0; count < CHANGES; count++) {
      const [pull, title] = [pick(pulls), `Edit ${count}`];
      const edit = () =>
        secondsToNotice(async () => {
          const number = 1 + Math.floor(random() * ISSUES_EACH);
          await pull.repo.edit(number, { title: `${title} at ${clock.time}` });
          const wanted = `${title} at ${clock.time}`;
          return () => shows(engine, pull.repo, number, (item) => item.title === wanted);
        });
      quiet.push(await edit(), await rerun(pull, 'in_progress'));
      inFlight.push(await edit(), await rerun(pull, 'success'));
    }
    return [
      { measure: 'GitHub, charged in a quiet hour', unit: 'calls', skep: charged, target: { most: 60 } },
      { measure: 'GitHub, sent in that hour, 304s included', unit: 'calls', skep: sent },
      { measure: 'GitHub change noticed, worst', unit: 's', skep: Math.max(...quiet), target: { most: 65 } },
      {
        measure: 'The same, with a check pending',
        unit: 's',
        skep: Math.max(...inFlight),
        target: { most: 15 },
      },
    ];
  } finally {
    await engine.close();
    await github.stop();
  }
}
