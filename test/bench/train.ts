// What batching saves: ten approved pull requests on a real Gitea, merged as a batch and one by one.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/git.ts';
import { giteaSkipReason, startGitea, type Gitea } from '../support/gitea.ts';
import { Skep, until } from '../support/skep.ts';
import type { Figure } from './report.ts';

const PULLS = 10;
/** The sixth, where halving needs as many steps as it ever does. */
const FAULTY = 6;
const PATIENCE_MS = 10 * 60_000;

/** From the owner's approval until the train has nothing left to do. The command counts its own runs. */
async function mergeAll(gitea: Gitea, train: object, faulty: number | null) {
  const repo = await gitea.createRepo();
  const pulls = [];
  for (let part = 1; part <= PULLS; part++) {
    const files = { [`part-${part}.txt`]: part === faulty ? 'faulty\n' : 'sound\n' };
    const { number, headSha } = await repo.openPull({ title: `Add part ${part}`, files });
    pulls.push({ item: `${repo.name}#${number}`, headSha });
  }
  const tally = join(temporaryFolder(), 'runs');
  writeFileSync(tally, '');
  const settings = {
    level: 1,
    // Only so that the command can reach its tally.
    confinement: 'off',
    forges: { home: { kind: 'gitea', url: gitea.url, token_env: 'FORGE_TOKEN' } },
    repos: [{ name: repo.name, forge: 'home', verify: `echo >> '${tally}'; ! git grep -q faulty` }],
    train,
  };
  const skep = await new Skep(settings, { FORGE_TOKEN: gitea.token }).start();
  try {
    for (const { item } of pulls) await skep.itemReaches(item, 'unread');
    const began = performance.now();
    const refused = (await skep.call('pulls.approve', { pulls })).find(({ refusal }) => refusal);
    if (refused) throw new Error(`${refused.item} could not be approved: ${refused.refusal}`);
    async function isAtRest() {
      const open = await skep.call('items.list', {});
      const isLeft = open.every(({ number, stage }) => number === faulty && stage === 'checks-failed');
      return isLeft && (await skep.call('train.list', {})).length === 0;
    }
    await until('the train to finish', isAtRest, PATIENCE_MS);
    const seconds = (performance.now() - began) / 1000;

    const left = (await repo.pulls()).filter(({ merged }) => !merged).map(({ number }) => number);
    if (left.join() !== String(faulty ?? ''))
      throw new Error(`The train left these unmerged: [${left.join()}].`);
    return { runs: readFileSync(tally, 'utf8').length, seconds };
  } finally {
    await skep.quit();
  }
}

/** The baseline is Skep itself with `train.batch: 1`. */
export async function trainFigures(): Promise<Figure[]> {
  if (await giteaSkipReason('The merge train benchmark')) return [];
  const gitea = await startGitea({ defaultQueue: true });
  const figures: Figure[] = [];
  try {
    for (const faulty of [null, FAULTY]) {
      const [batched, single] = [
        await mergeAll(gitea, {}, faulty),
        await mergeAll(gitea, { batch: 1 }, faulty),
      ];
      const ten = faulty ? 'Ten pull requests, one faulty' : 'Ten passing pull requests';
      const target = faulty ? {} : { target: { most: Math.floor(single.runs / 3) } };
      figures.push(
        { measure: `${ten}, verify runs`, unit: 'runs', skep: batched.runs, bare: single.runs, ...target },
        { measure: `${ten}, time to merge`, unit: 's', skep: batched.seconds, bare: single.seconds },
      );
    }
    return figures;
  } finally {
    await gitea.stop();
  }
}
