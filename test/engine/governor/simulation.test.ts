import { expect, onTestFinished, test } from 'vitest';
import { RULES } from './simulation-oracle.ts';
import { SURVEYS, World } from './simulation-world.ts';

const SEED = Number(process.env.SEED ?? 1);

function newWorld() {
  const world = new World(SEED);
  onTestFinished(() => world.desk.close());
  return world;
}

test(`30 days, 20 repositories and 2,000 issues break no rule and starve nothing (SEED=${SEED})`, async () => {
  const world = newWorld();
  await world.live();

  const { oracle, counts, desk } = world;
  expect(oracle.issues.size).toBeGreaterThan(2000);
  expect([...oracle.issues.values()].filter(({ state }) => state === 'closed').length).toBeGreaterThan(1700);
  expect([...oracle.surveyed].sort()).toEqual([...SURVEYS].map((survey) => survey.join(' ')));
  // A rule that was never pressed against has not been tested.
  const history = desk.sqlite
    .prepare('select distinct action from audit union select distinct why from runs')
    .pluck()
    .all();
  const seen = [...Object.keys(counts), ...history].join('\n');
  for (const event of [
    'idle',
    'quiet',
    'busy',
    'surge',
    'crashes',
    'refused issues',
    'item.accepted',
    'run.failed-over',
    'run.parked',
    'run.interrupted',
    'free slot',
    'pull requests open',
    'which works on',
    'tokens a day is spent',
    'N budget of N a day',
    'tokens for one run',
    'time limit',
    'claim ran out',
    'does not let',
    'limit to reset',
    'The rest is yours',
    'just woken',
    'quiet hours',
    'battery',
    'Skep is paused',
    'last slot',
  ])
    expect(seen).toContain(event);
});

test.each([
  ['agent cap', ['limits', 'agents'], RULES.agents + 1],
  ['idle slot', ['limits', 'agents'], RULES.agents - 1],
  ['pull cap', ['limits', 'open_pulls'], RULES.openPulls + 1],
  ['own issues', ['limits', 'own_issues'], RULES.ownIssues + 1],
  ['budget', ['repos', 0, 'budget', 'dollars'], 'off'],
])(
  'the oracle cries "%s" if the governor has other settings than it was promised',
  async (rule, path, value) => {
    const world = newWorld();
    await world.desk.set(path, value);
    await expect(world.live()).rejects.toThrow(new RegExp(`^${rule} `));
  },
);

test('the oracle notices a level that is too high, and a wake that was missed', async () => {
  const [bold, sleepy] = [newWorld(), newWorld()];
  bold.oracle.level = 4;
  await expect(bold.live()).rejects.toThrow(/^right /);
  sleepy.hidesWakes = true;
  await expect(sleepy.live()).rejects.toThrow(/^short wake /);
});
