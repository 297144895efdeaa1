import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { execFileSync } from 'node:child_process';
import { Skep, until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { LONG } from '../../support/tiers.ts';
import { governed } from './governed.ts';

const COMMIT_NOTE = 'echo note > "note-${SKEP_ITEM##*#}.txt"; git add -A; git commit -qm "Add a note"';

function rowsOf<Row>(skep: Skep, sql: string) {
  const database = new Database(join(skep.home, 'skep.db'), { readonly: true });
  try {
    return database.prepare(sql).all() as Row[];
  } finally {
    database.close();
  }
}

/** The most processes of a kind that were on record at one time. */
function mostAtOnce(skep: Skep, kind: string) {
  const spans = rowsOf<{ start: number; end: number | null }>(
    skep,
    `select started_at start, ended_at end from attempts where kind = '${kind}'`,
  );
  return Math.max(
    ...spans.map(
      ({ start: at }) => spans.filter(({ start, end }) => start <= at && at < (end ?? Infinity)).length,
    ),
  );
}

describe.skipIf(process.platform === 'win32')('admission', () => {
  test(
    'fifty ready issues never exceed the caps, and low memory or disk holds them and says so (F13)',
    LONG,
    async () => {
      const marker = `agent-of-${process.pid}`;
      const script = `exec sh -ec "$(printf %s '${WAIT_FOR_RELEASE}; ${COMMIT_NOTE}')" "${marker}"-alive`;
      const agentsAlive = () =>
        execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
          .split('\n')
          .map((line) => line.trim().split(/\s+/))
          .filter((words) => words.at(-1) === `${marker}-alive`)
          // A shell's fork has its parent's command line for a moment.
          .filter(([, parent], _, all) => !all.some(([pid]) => pid === parent)).length;
      const { skep, runs, set, open, has, waitsBecause } = await governed(Skep, script, {
        level: 5,
        repos: { 'me/app': { verify: 'sleep 0.5' } },
        limits: { load: 1000, agents: 3, verifies: 1, open_pulls: 4, free_memory_mb: 1e9 },
      });
      for (let count = 1; count <= 50; count++) await open(`Thing ${count}`);
      await waitsBecause(/MB of memory is free/);
      await set('limits.free_disk_mb', 1e12);
      await set('limits.free_memory_mb', 0);
      await waitsBecause(/MB of disk is free/);
      expect(await runs()).toEqual([]);

      await skep.call('governor.pin', { item: 'me/app#50', pinned: true });
      await set('limits.free_disk_mb', 0);
      await until('three agents', () => agentsAlive() >= 3);
      await waitsBecause(/free slot/);
      expect((await runs()).map(({ item }) => item).sort()).toEqual(['me/app#1', 'me/app#2', 'me/app#50']);

      let mostAlive = 0;
      await until(
        'four pull requests',
        async () => {
          mostAlive = Math.max(mostAlive, agentsAlive());
          const all = await runs();
          for (const { id, state } of all) if (state === 'working' && has(id, 'waiting')) skep.release(id);
          return all.filter(({ state }) => state === 'done').length >= 4;
        },
        180_000,
      );
      await waitsBecause(/has 4 of Skep's pull requests/);
      expect(await runs()).toHaveLength(4);
      expect([mostAlive, mostAtOnce(skep, 'agent'), mostAtOnce(skep, 'verify')]).toEqual([3, 3, 1]);
    },
  );

  test('a pause interrupts its own runs, and its release resumes no others', async () => {
    const script = `echo turn >> "$TMPDIR/turns"; ${WAIT_FOR_RELEASE}`;
    const { skep, open, runOn, set, has } = await governed(Skep, script, {
      level: 5,
      repos: { 'me/app': {}, 'me/lib': {} },
      limits: { load: 1000, agents: 3 },
    });
    const ids = [
      await runOn(await open('A crash')),
      await runOn(await open('Flaky tests')),
      await runOn(await open('A crash', 'me/lib')),
    ];
    const turnsOf = (id: string) =>
      has(id, 'turns') ? readFileSync(skep.scratch(id, 'turns'), 'utf8').split('\n').length - 1 : 0;
    const isOpen = (id: string) =>
      rowsOf(skep, `select 1 from attempts where run_id = '${id}' and ended_at is null`).length > 0;
    /** For scanner and quality in me/app, and scanner in me/lib: the turn that is under way, or why none is. */
    const reads = (...wanted: (number | string)[]) =>
      until(wanted.join(), async () => {
        const now = await Promise.all(ids.map((id) => skep.run(id)));
        expect(
          now.map(({ id, why }) => (isOpen(id) ? turnsOf(id) : /because (.*) is paused/.exec(why)?.[1])),
        ).toEqual(wanted);
        return true;
      });
    await reads(1, 1, 1);
    await skep.call('agents.pause', { role: 'quality', paused: true });
    await reads(1, 'quality', 1);
    await skep.call('governor.pauseRepo', { repo: 'me/lib', paused: true });
    await reads(1, 'quality', 'me/lib');
    await skep.call('app.pause', { paused: true });
    await reads('Skep', 'Skep', 'Skep');
    await skep.call('app.pause', { paused: false });
    await reads(2, 'quality', 'me/lib');
    await skep.call('governor.pauseRepo', { repo: 'me/lib', paused: false });
    await skep.call('agents.pause', { role: 'quality', paused: false });
    await reads(2, 2, 2);

    // A command reports no usage, so only the time limit bounds it (F8).
    await set('budget.run.time', '1s');
    for (const id of ids) expect((await skep.runReaches(id, 'failed')).why).toContain('time limit');
    await until('their processes to end', () => !ids.some(isOpen));
    expect((await skep.call('items.list', {})).map(({ stage }) => stage)).toEqual([
      'failed',
      'failed',
      'failed',
    ]);
  });
});
