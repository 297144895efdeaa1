import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { plant, scratchFolder } from '../../support/processes.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { ISSUE, localProject } from '../pipeline/local-project.ts';

const WORKSPACES = 200;
const AT_ONCE = 7;

/** A `git` that lingers until `hold` is removed, and the largest number of them that were seen alive together. */
function watchedGit() {
  const folder = scratchFolder();
  const [hold, log] = [join(folder, 'hold'), join(folder, 'log')];
  const program = plant(
    join(folder, 'git'),
    `#!/bin/sh
    if [ -n "$SKEP_CONFINED" ]; then while [ -e ${hold} ]; do sleep 0.05; done; else echo "$@" >> ${log}; fi
    ${which.sync('git')} "$@"; exit $?`,
    0o755,
  );
  const parentOf = (pid: string) => {
    try {
      if (!readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(`/bin/sh\0${program}\0`)) return null;
      return /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]!;
    } catch {
      return null;
    }
  };
  const seen = { most: 0 };
  const timer = setInterval(() => {
    const found = readdirSync('/proc').filter((pid) => /^\d/.test(pid) && parentOf(pid));
    // Looked at twice, since one can end and another start during the first look. A shell's forks do not count.
    const together = found.map(parentOf).filter((parent) => parent && !found.includes(parent));
    seen.most = Math.max(seen.most, together.length);
  }, 50);
  onTestFinished(() => clearInterval(timer));
  return { folder, hold, log, seen };
}

test.runIf(process.platform === 'linux')(
  `with ${WORKSPACES} workspaces at most four gits run at once, and none while idle (F4)`,
  async () => {
    const git = watchedGit();
    const { skep } = await localProject(`echo 42 > answer.txt; ${WAIT_FOR_RELEASE}`, {
      env: { PATH: `${git.folder}:${process.env.PATH}` },
      settings: { limits: { agents: AT_ONCE } },
    });
    const first = await skep.fix(ISSUE);
    await skep.agentWaits(first);
    await skep.call('runs.stop', { run: first });
    await until('a kept workspace', async () => (await skep.call('runs.show', { run: first })).keptWork);
    for (let count = 0; count < AT_ONCE; count++)
      await skep.call('items.create', { repo: 'me/app', title: `More ${count}`, body: '' });
    await skep.quit();

    const db = new Database(join(skep.home, 'skep.db'));
    db.exec('create temp table copy as select * from runs');
    for (let count = 1; count < WORKSPACES; count++) {
      const id = `copy${count}`;
      db.prepare('update copy set id = ?, branch = ?').run(id, id);
      db.exec('insert into runs select * from copy');
      cpSync(skep.workspace(first), skep.workspace(id), { recursive: true });
    }
    db.close();

    await skep.start();
    await skep.call('repos.sync', { repo: 'me/app' });
    rmSync(git.log);
    git.seen.most = 0;
    await skep.call('runs.list', {});
    // There is nothing to wait for when nothing is to happen.
    await sleep(1_500);
    expect([git.seen.most, existsSync(git.log)]).toEqual([0, false]);

    plant(git.hold, '');
    const issues = (await skep.call('items.list', {})).filter(({ title }) => title.startsWith('More'));
    const runs = await Promise.all(issues.map(({ ref }) => skep.fix(ref)));
    await until('every run to want its checkout', () =>
      runs.every((run) => existsSync(join(skep.home, 'runs', run, 'work', 'tmp'))),
    );
    await until('the confined gits', () => git.seen.most >= 3);
    // Gits that hang in workspaces leave room for Skep's own, and do not hold up Stop.
    await skep.call('repos.sync', { repo: 'me/app' });
    const stopped = runs.pop()!;
    await skep.call('runs.stop', { run: stopped });
    await skep.runReaches(stopped, 'stopped');
    rmSync(git.hold);
    for (const run of runs) await skep.agentWaits(run);
    expect(git.seen.most).toBeLessThanOrEqual(4);
  },
);
