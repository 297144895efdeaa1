// For a longer search: INTERLEAVING_SEED=7 INTERLEAVING_RUNS=20 npx vitest run test/engine/merge/interleaving.test.ts
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { removeTemporaryFolders } from '../../support/git.ts';
import { startGitHub, type Fault, type GitHub, type LoggedRequest } from '../../support/github/index.ts';
import { Skep, until } from '../../support/skep.ts';
import { repoPlans, type RepoPlan } from './interleaving-plan.ts';
import { Play } from './interleaving-play.ts';

const seed = Number(process.env.INTERLEAVING_SEED ?? 20270110);
const numRuns = Number(process.env.INTERLEAVING_RUNS ?? 1);
const PATIENCE_MS = 480_000;
const OWNERS_PAUSE_MS = 150;

afterAll(removeTemporaryFolders);

function skepFor(github: GitHub, plays: Play[]) {
  const settings = {
    level: 1,
    confinement: 'off',
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN', poll: '10s' } },
    repos: plays.map(({ repo, verify }) => ({ name: repo.name, forge: 'hub', merge: 'merge', verify })),
    train: { updates: 20 },
  };
  return new Skep(settings, { HUB_TOKEN: github.token });
}

/**
 * Gives each play its turn before each request. A crash is a SIGKILL: the request is served, and nobody hears.
 * The stand-in reads a fault's `drop` and `status` only after its `before`.
 */
function interleave(github: GitHub, plays: Play[], crash: () => void) {
  github.inject({
    times: Infinity,
    async before(this: Fault, request: LoggedRequest) {
      const play = plays.find(({ repo }) => request.path.includes(repo.name));
      const faults = (await play?.before(request)) ?? [];
      this.drop = faults.includes('lost reply');
      this.status = faults.includes('lost request') ? 502 : undefined;
      if (faults.includes('crash')) crash();
    },
  });
}

async function soundOnesLeft({ repo, pulls }: Play) {
  const merged = (await repo.pulls()).filter((pull) => pull.merged).map(({ number }) => number);
  return pulls.filter(({ nature, number }) => nature === 'sound' && !merged.includes(number));
}

/** Goes on until every sound pull request is merged, or one is merged wrongly. */
async function playOut(github: GitHub, plays: Play[]) {
  const skep = skepFor(github, plays);
  let gone: Promise<unknown> | null = Promise.resolve();
  interleave(github, plays, () => void (gone ??= skep.quit('SIGKILL')));
  async function ownersTurn() {
    if (gone) {
      await gone;
      gone = null;
      // Not waited for, since it may crash again before it answers.
      skep.start().catch(() => {});
    }
    await Promise.allSettled([sleep(OWNERS_PAUSE_MS), ...plays.map((play) => play.tend(skep))]);
    const left = (await Promise.all(plays.map(soundOnesLeft))).flat();
    if (left.length === 0 || plays.some(({ oracle }) => oracle.violations.length > 0)) return true;
    const open = await skep.call('items.list', {});
    throw new Error(open.map(({ ref, stage, why }) => `\n${ref} ${stage}: ${why}`).join(''));
  }
  await until('every sound pull request to merge', ownersTurn, PATIENCE_MS).finally(() => skep.quit());
}

async function run(plans: RepoPlan[]) {
  const github = await startGitHub({ rateLimits: false, check: false });
  const plays: Play[] = [];
  try {
    for (const { testedBy, pulls } of plans) {
      const play = new Play(await github.createRepo({ name: `acme/by-${testedBy}` }), testedBy);
      for (const pull of pulls) await play.open(pull);
      plays.push(play);
    }
    await playOut(github, plays);
    const merges = plays.map(({ oracle }) => oracle.merges().toSorted());
    expect(plays.flatMap(({ oracle }) => oracle.violations)).toEqual([]);
    expect(merges).toEqual(
      plays.map(({ pulls }) => pulls.filter(({ nature }) => nature === 'sound').map(({ number }) => number)),
    );
    // Of seven. One may come too late, where another mishap has changed what the engine was doing.
    expect(plays.flatMap(({ refusals }) => refusals).length).toBeGreaterThanOrEqual(5);
  } catch (error) {
    for (const { repo, story } of plays) console.error([repo.name, ...story].join('\n'));
    throw error;
  } finally {
    await github.stop();
  }
}

test.skipIf(process.platform === 'win32')(
  'whatever is interleaved, only what the gate may pass is merged, and all that is sound is merged in the end',
  { timeout: numRuns * (PATIENCE_MS + 60_000) },
  // Timing is part of a run, so a failure would not shrink to anything.
  () => fc.assert(fc.asyncProperty(repoPlans, run), { seed, numRuns, endOnFailure: true, unbiased: true }),
);
