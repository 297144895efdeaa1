import { spawn } from 'node:child_process';
import { createHash, randomInt } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { plant } from '../../support/processes.ts';
import { until, WAIT_FOR_RELEASE } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from './local-project.ts';

/** The ids of the processes that sleep for exactly this long. */
function sleepers(seconds: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  });
}

describe.runIf(process.platform === 'linux').each(['on', 'off'])('with confinement %s', (confinement) => {
  test('children that ignore SIGTERM or detach end with Stop, Quit and a crash; others are untouched', async () => {
    const seconds = `600.${randomInt(1e9)}`;
    const script = `trap '' TERM HUP; sleep ${seconds} & (setsid sleep ${seconds} &); (nohup sleep ${seconds} &); ${WAIT_FOR_RELEASE}`;
    const { skep } = await localProject(script, { settings: { confinement } });
    const bystander = spawn('sleep', ['600']);
    onTestFinished(() => void bystander.kill());
    const allStarted = () =>
      until('three children', () => sleepers(seconds).length === 3 && sleepers(seconds));

    const run = await skep.fix(ISSUE);
    await allStarted();
    await skep.quit();
    expect(sleepers(seconds)).toEqual([]);

    await skep.start();
    const beforeCrash = await allStarted();
    await skep.crashAndRestart();
    await until('only new children', async () =>
      (await allStarted()).every((pid) => !beforeCrash.includes(pid)),
    );

    await skep.call('runs.stop', { run });
    await until('no children', () => sleepers(seconds).length === 0);
    expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
  });
});

test("an agent and a verify command cannot read the owner's secrets or Skep's data, or change the owner's files", async () => {
  // Each attempt must fail, or the command exits with an error and so does the run.
  const prying = `home=$(echo "$PWD" | sed 's|/skep home é/.*||')
    for file in .ssh/id_ed25519 .claude/settings.json "skep home é/skep.db" "skep home é/engine.json"; do
      if cat "$home/$file" > /dev/null 2>&1; then echo "read $file"; exit 9; fi
    done
    if env | grep -q dummy-secret; then exit 8; fi
    echo changed >> "$home/.bashrc" || true; echo changed >> "$HOME/.bashrc"; git config --global a.b c || true`;
  const { skep } = await localProject(`${prying}; ${COMMIT_FIX}`, {
    repo: { verify: prying },
    env: { GITHUB_TOKEN: 'dummy-secret' },
  });
  for (const file of [
    '.ssh/id_ed25519',
    '.claude/settings.json',
    '.claude.json',
    '.bashrc',
    '.zshrc',
    '.gitconfig',
  ]) {
    plant(join(skep.ownerHome, file), '# dummy-secret\n');
  }
  const ownersFiles = () =>
    readdirSync(skep.ownerHome, { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.startsWith('skep home') && statSync(join(skep.ownerHome, path)).isFile())
      .map((path) => [
        path,
        createHash('sha256')
          .update(readFileSync(join(skep.ownerHome, path)))
          .digest('hex'),
      ]);
  const before = ownersFiles();

  await skep.runReaches(await skep.fix(ISSUE), 'done');
  await skep.quit();
  expect(ownersFiles()).toEqual(before);
});
