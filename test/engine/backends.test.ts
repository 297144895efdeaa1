import { randomUUID } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import which from 'which';
import { createBackend } from '../../engine/backends/index.ts';
import { loginEnvironment } from '../../engine/backends/login-environment.ts';
import { settingsSchema } from '../../engine/contract/settings.ts';
import { isWindows, plant, processBench, scratchFolder, serve } from '../support/processes.ts';

function backendBench() {
  const bench = processBench();
  const backend = (mine: object) =>
    createBackend('mine', settingsSchema.parse({ backends: { mine } }).backends.mine!, bench.context);
  const turn = {
    workspace: bench.workspace,
    runFolder: bench.runFolder,
    promptFile: plant(join(bench.runFolder, 'prompt.md'), 'Do the task.'),
    followUp: null,
    sessionId: randomUUID(),
    model: null,
    effort: null,
    serverUrl: 'http://127.0.0.1:1',
    token: 'dummy',
  };
  return { ...bench, backend, turn };
}

describe.skipIf(isWindows)('the command backend', () => {
  test('runs an npm program from the home folder, confined, with what its settings grant', async () => {
    const { ownerHome, owner, backend, turn, processes, spec } = backendBench();
    const port = await serve((_, reply) => reply.end('served'));
    const packages = join(ownerHome, 'tools', 'node_modules');
    plant(join(packages, 'helper', 'index.js'), 'module.exports = "helped"');
    const program = plant(
      join(packages, 'my-agent', 'cli.js'),
      `#!${process.execPath}
      const read = (file) => { try { return require('fs').readFileSync(file, 'utf8'); } catch { return 'hidden'; } };
      const { SET, PASSED, UNLISTED } = process.env;
      fetch('http://127.0.0.1:${port}').then((reply) => reply.text()).then((served) => console.log(
        require('helper'), read(process.argv[2]), read('${ownerHome}/notes/a'), read('${ownerHome}/key'), SET, PASSED, UNLISTED, served));`,
      0o755,
    );
    mkdirSync(join(ownerHome, 'links'));
    symlinkSync(program, join(ownerHome, 'links', 'my-agent'));
    plant(join(ownerHome, 'notes', 'a'), 'noted');
    plant(join(ownerHome, 'key'), 'dummy-secret');
    Object.assign(owner, {
      PATH: join(ownerHome, 'links') + delimiter + owner.PATH,
      PASSED: 'passed',
      UNLISTED: 'x',
    });
    const mine = backend({
      kind: 'command',
      command: ['my-agent', plant(join(ownerHome, 'options'), 'given')],
      env: { SET: 'set' },
      pass_env: ['PASSED', 'ABSENT'],
      hosts: [`localhost:${port}`, 'api.example.com'],
      read: [join(ownerHome, 'notes')],
    });
    expect((await mine.status()).state).toBe('ready');
    const { argv, env, access } = await mine.launch(turn);
    expect(access).toMatchObject({ hosts: ['api.example.com'], ports: [port] });
    const { stdout, stderr } = await processes.exec(spec(argv, access, env), 60_000);
    expect(stdout + stderr).toBe('helped given noted hidden set passed undefined served\n');
  });

  test('names a missing program', async () => {
    const { backend, turn } = backendBench();
    const mine = backend({ kind: 'command', command: ['no-such-agent'] });
    expect((await mine.status()).state).toBe('missing');
    await expect(mine.launch(turn)).rejects.toThrow(/no-such-agent.*backends\.mine\.command/);
  });
});

describe.skipIf(isWindows)("Claude Code's credentials", () => {
  const key = { ANTHROPIC_API_KEY: 'dummy-key' };
  const gateway = {
    ANTHROPIC_BASE_URL: 'https://gateway.example.com/v1',
    ANTHROPIC_AUTH_TOKEN: 'dummy-token',
  };
  /** Any program will do, since none of these starts a conversation. */
  const claude = { kind: 'claude', command: [process.execPath] };

  test.each([
    ['nothing', {}, {}, null],
    ['a bare key', key, {}, 'ANTHROPIC_API_KEY'],
    [
      "a key for Anthropic's own address",
      { ...key, ANTHROPIC_BASE_URL: 'https://api.anthropic.com' },
      {},
      'ANTHROPIC_API_KEY',
    ],
    ["another gateway's token", gateway, { env: { ANTHROPIC_BASE_URL: 'https://other.example.com' } }, null],
  ])('%s leaves it signed out', async (_, ownerEnv, settings, unusedKeyEnv) => {
    const { owner, backend, turn } = backendBench();
    Object.assign(owner, ownerEnv);
    const mine = backend({ ...claude, ...settings });
    expect(await mine.status()).toMatchObject({ state: 'signed-out', canSignIn: true, unusedKeyEnv });
    await expect(mine.launch(turn)).rejects.toThrow(/not signed in/);
  });

  test.each([
    ['a named key', key, { pass_env: ['ANTHROPIC_API_KEY'] }, 'api.anthropic.com'],
    ['a gateway', gateway, {}, 'gateway.example.com:443'],
  ])('%s opens only its own host, and not the sign-in', async (_, ownerEnv, settings, host) => {
    const { owner, backend, turn } = backendBench();
    Object.assign(owner, ownerEnv);
    const mine = backend({ ...claude, ...settings });
    expect(await mine.status()).toMatchObject({ state: 'ready', unusedKeyEnv: null });
    const { env, access } = await mine.launch(turn);
    expect(env).toMatchObject(ownerEnv);
    expect(access).toMatchObject({ hosts: [host], write: [env.CLAUDE_CONFIG_DIR] });
  });

  test('a missing CLI comes with the command that installs it', async () => {
    const { owner, root, backend } = backendBench();
    owner.PATH = root;
    const status = await backend({ kind: 'claude' }).status();
    expect(status).toMatchObject({
      state: 'missing',
      installCommand: expect.stringContaining('claude-code'),
    });
  });
});

describe.skipIf(isWindows)("the login shell's environment (F2)", () => {
  const exports = 'echo Welcome; export PATH="/opt/agent/bin:$PATH" ADDED="two\nlines" KEPT=theirs';
  const startUpFiles = {
    bash: ['.bash_profile', exports],
    zsh: ['.zshrc', exports],
    fish: [
      '.config/fish/config.fish',
      'echo Welcome; set -x PATH /opt/agent/bin $PATH; set -x ADDED two\\nlines; set -x KEPT theirs',
    ],
  } as const;
  const bare = (SHELL: string) => ({ SHELL, HOME: scratchFolder(), PATH: '/usr/bin:/bin', KEPT: 'ours' });

  for (const [name, [file, content]] of Object.entries(startUpFiles)) {
    const shell = which.sync(name, { nothrow: true });
    test(`is read from ${name}`, async ({ skip }) => {
      skip(!shell, `${name} is not installed`);
      const env = bare(shell!);
      plant(join(env.HOME, file), content);
      const found = await loginEnvironment(env);
      expect(found).toMatchObject({ ADDED: 'two\nlines', KEPT: 'ours' });
      expect(found.PATH).toMatch(/^\/opt\/agent\/bin:(.*:)?\/usr\/bin/);
      expect(Object.keys(found).join()).not.toMatch(/ELECTRON|SKEP/);
    });
  }

  test('falls back when the shell hangs or is missing, and is skipped in a terminal', async () => {
    const env = bare('/bin/bash');
    plant(join(env.HOME, '.bash_profile'), 'sleep 600');
    expect(await loginEnvironment(env, 300)).toBe(env);
    const missing = bare('/no/such/shell');
    expect(await loginEnvironment(missing)).toBe(missing);
    const inTerminal = { ...bare('/bin/bash'), TERM: 'xterm' };
    expect(await loginEnvironment(inTerminal)).toBe(inTerminal);
  });
});
