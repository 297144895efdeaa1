import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { isWindows, plant, scratchFolder } from '../../support/processes.ts';
import { until } from '../../support/skep.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const TOOLS = '.nvm/versions/node/v1/bin';
const START_UP_FILES = [
  ['bash', '.bash_profile', `echo Welcome; export PATH="$HOME/${TOOLS}:$PATH"`],
  ['zsh', '.zshrc', `echo Welcome; export PATH="$HOME/${TOOLS}:$PATH"`],
  ['fish', '.config/fish/config.fish', `echo Welcome; set -x PATH $HOME/${TOOLS} $PATH`],
] as const;

function fromTheDock(SHELL: string, HOME: string) {
  const settings = { backends: { mine: { kind: 'command', command: ['my-agent'] } } };
  const repo = { verify: '[ "$(uname)" = mine ]' };
  return localProject('', { settings, repo, env: { SHELL, HOME, PATH: '/usr/bin:/bin' } });
}

describe.skipIf(isWindows)('started with a bare PATH (F2)', () => {
  for (const [name, file, content] of START_UP_FILES) {
    test(`Skep runs the agent and the toolchain that only ${name} knows of`, async ({ skip }) => {
      const shell = which.sync(name, { nothrow: true });
      skip(!shell, `${name} is not installed`);
      const home = scratchFolder();
      plant(join(home, file), content);
      plant(join(home, TOOLS, 'my-agent'), `#!/bin/sh\n${COMMIT_FIX}`, 0o755);
      // As a version manager's Python must, this outranks the system's own.
      plant(join(home, TOOLS, 'uname'), '#!/bin/sh\necho mine', 0o755);
      const { skep } = await fromTheDock(shell!, home);
      await skep.runReaches(await skep.fix(ISSUE), 'done');
    });
  }

  test('Skep answers while a start-up file hangs, and takes that shell with it when it quits', async () => {
    const home = scratchFolder();
    plant(join(home, '.bash_profile'), 'echo $$ > ~/starting; mv ~/starting ~/pid; sleep 600');
    const { skep } = await fromTheDock('/bin/bash', home);
    void skep.call('backends.list', {}).catch(() => {});
    await until('the shell', () => existsSync(join(home, 'pid')));
    const pid = Number(readFileSync(join(home, 'pid'), 'utf8'));
    const isAlive = () =>
      /^[^Z]/.test(
        spawnSync('ps', ['-o', 'stat=', '-p', String(pid)])
          .stdout.toString()
          .trim(),
      );
    expect(await skep.item(ISSUE)).toMatchObject({ title: 'The answer is wrong' });
    expect(isAlive()).toBe(true);
    await skep.quit();
    await until('the shell to end', () => !isAlive());
  });
});
