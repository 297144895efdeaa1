import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import type { Confinement } from '../../engine/sandbox/confinement.ts';
import { explainFailure } from '../../engine/sandbox/diagnosis.ts';
import { baseEnvironment } from '../../engine/sandbox/environment.ts';
import { PACKAGE_HOSTS } from '../../engine/sandbox/hosts.ts';
import {
  isWindows,
  nodeScript,
  plant,
  processBench,
  scratchFolder,
  serve,
  watch,
} from '../support/processes.ts';

const SECRET = 'dummy-secret';
const isLinux = process.platform === 'linux';

function sandboxBench() {
  const bench = processBench();
  const run = (argv: string[], access: Partial<Confinement> | null = {}) =>
    bench.processes.exec(bench.spec(argv, access), 60_000);
  /** Which of the files can be read. */
  const readable = async (files: string[], access?: Partial<Confinement> | null) => {
    const script = 'for file; do cat "$file" >/dev/null 2>&1 && echo "$file"; done';
    return (await run(['sh', '-c', `${script}; true`, 'sh', ...files], access)).stdout
      .split('\n')
      .filter(Boolean);
  };
  return { ...bench, run, readable };
}

describe.skipIf(isWindows)('a confined process', () => {
  test("cannot read the owner's files, Skep's data or another run", async () => {
    const { ownerHome, owner, home, root, runFolder, readable } = sandboxBench();
    owner.XDG_RUNTIME_DIR = join(root, 'runtime');
    const secrets = [
      join(ownerHome, '.ssh', 'id_ed25519'),
      join(ownerHome, '.npmrc'),
      join(owner.XDG_RUNTIME_DIR, 'keyring'),
      home.database,
      home.endpointFile,
      join(home.workspaces, 'two', 'file'),
      join(home.agents, 'claude', 'sign-in', '.credentials.json'),
    ].map((file) => plant(file, SECRET));
    const open = [plant(join(runFolder, 'prompt.md'), ''), plant(join(ownerHome, 'notes [x]*', 'a'), '')];
    expect(await readable(secrets, null)).toEqual(secrets);
    expect(await readable([...secrets, ...open], { read: [join(ownerHome, 'notes [x]*')] })).toEqual(open);
    // Opening a folder above SKEP_HOME does not open SKEP_HOME.
    expect(await readable([home.database], { read: [root] })).toEqual([]);
    expect(await readable([home.database, ...open], { read: [ownerHome] })).toEqual(open);
  });

  test('runs toolchains from the home folder without their logins', async () => {
    const { ownerHome, owner, run, readable } = sandboxBench();
    const tool = (path: string, body: string) => plant(join(ownerHome, path), `#!/bin/sh\n${body}\n`, 0o755);
    tool('.nvm/versions/node/v1/lib/real', 'echo from nvm');
    tool('.nvm/versions/node/v1/bin/one', 'exec "$(dirname "$0")/../lib/real"');
    tool('.cargo/bin/two', 'cat "$RUSTUP_HOME/settings.toml"');
    tool('brew/Cellar/four/1/bin/four', 'echo from brew');
    mkdirSync(join(ownerHome, 'brew/bin'));
    symlinkSync('../Cellar/four/1/bin/four', join(ownerHome, 'brew/bin/four'));
    tool('loose', 'true');
    tool('bin/three', 'echo from bin');
    plant(join(ownerHome, '.rustup', 'settings.toml'), 'from rustup\n');
    symlinkSync(join(ownerHome, '.nvm/versions/node/v1'), join(ownerHome, '.nvm/current'));
    const folders = ['', 'bin', '.nvm/current/bin', '.cargo/bin', 'brew/bin'].map((folder) =>
      join(ownerHome, folder),
    );
    owner.PATH = [...folders, owner.PATH].join(delimiter);
    const secrets = ['.cargo/credentials.toml', '.nvm/versions/node/v1/etc/npmrc', '.netrc', 'lib/key'].map(
      (path) => plant(join(ownerHome, path), SECRET),
    );
    expect((await run(['sh', '-c', 'one; two; three; four'])).stdout).toBe(
      'from nvm\nfrom rustup\nfrom bin\nfrom brew\n',
    );
    expect((await run(['one'])).stdout).toBe('from nvm\n');
    expect(await readable(secrets)).toEqual([]);
  });

  test('writes only where it may, with its own TMPDIR and no stray files in the workspace', async () => {
    const { workspace, runFolder, root, ownerHome, temporary, run } = sandboxBench();
    const guarded = plant(join(workspace, 'guarded'), 'as it was');
    const outside = [root, runFolder, ownerHome].map((folder) => join(folder, 'new'));
    const script = 'for file; do echo changed > "$file"; done; touch "$TMPDIR/t"; echo "$TMPDIR"; ls -A';
    const { stdout } = await run(['sh', '-c', script, 'sh', 'made', guarded, ...outside], {
      protect: [guarded],
    });
    expect(stdout).toBe(`${temporary}\nguarded\nmade\n`);
    expect(readFileSync(guarded, 'utf8')).toBe('as it was');
    expect(outside.filter(existsSync)).toEqual([]);
    expect(existsSync(join(temporary, 't'))).toBe(true);
  });

  test.runIf(which.sync('zsh', { nothrow: true }))('can use here-documents in zsh', async () => {
    expect((await sandboxBench().run(['zsh', '-c', 'cat <<END\nhere\nEND'])).stdout).toBe('here\n');
  });

  test('reaches the listed ports at their own address, and no others', async () => {
    const { run } = sandboxBench();
    const [listed, other] = [
      await serve((_, reply) => reply.end('one')),
      await serve((_, reply) => reply.end('two')),
    ];
    const fetching = nodeScript(`Promise.all([${listed}, ${other}].map((port) =>
      fetch('http://127.0.0.1:' + port).then((reply) => reply.text(), () => 'closed'))).then((all) => console.log(all.join()))`);
    const results = await Promise.all([
      run(fetching, { ports: [listed], hosts: PACKAGE_HOSTS }),
      run(fetching, { ports: [other, other] }),
    ]);
    expect(results.map(({ stdout }) => stdout)).toEqual(['one,closed\n', 'closed,two\n']);
    expect((await run(['sh', '-c', 'echo "$NO_PROXY"'], { ports: [listed] })).stdout).toContain('127.0.0.1');

    const viaProxy = [
      'curl',
      '-s',
      '--noproxy',
      '',
      '-o',
      '/dev/null',
      '-w',
      '%{http_code}',
      `http://localhost:${other}`,
    ];
    expect((await run(viaProxy, { ports: [listed] })).stdout).toBe('403');
    expect((await run(viaProxy, { hosts: [`localhost:${other}`] })).stdout).toBe('200');
    await expect(run(['true'], { hosts: ['*'] })).rejects.toThrow(/cannot be set up/);
    await expect(run(['true'], { ports: [70_000] })).rejects.toThrow(/not a port/);
  });

  test('cannot reach a Unix socket', async () => {
    const { run } = sandboxBench();
    const socket = join(scratchFolder(), 's');
    const server = createServer((client) => client.end()).listen(socket);
    onTestFinished(() => void server.close());
    const connecting = nodeScript(
      'net.connect(process.argv[1]).on("error", () => process.exit(7)).resume()',
      socket,
    );
    expect([(await run(connecting, null)).code, (await run(connecting)).code]).toEqual([0, 7]);
  });

  test.runIf(isLinux)("does not inherit another terminal's pty", async () => {
    const { processes, spec } = sandboxBench();
    // Enough of them that some have a descriptor above 9, which a plain sh cannot close.
    for (let count = 0; count < 8; count++) await processes.spawn(`other-${count}`, spec(['sleep', '600']));
    const view = watch(processes, 'one');
    const listing = 'ls -l /proc/[0-9]*/fd 2>/dev/null; echo listed; sleep 600';
    const { identity } = await processes.spawn('one', spec(['sh', '-c', listing], {}));
    await view.shows('listed');
    const outermost = execFileSync('ls', ['-l', `/proc/${identity.pid}/fd`], { encoding: 'utf8' });
    for (const files of [await view.text(), outermost]) {
      expect(files).toContain('0 -> /dev/pts');
      expect(files).not.toContain('ptmx');
    }
  });

  test('cannot plant a start-up file that runs outside the sandbox', async () => {
    const { processes, spec, temporary, root } = sandboxBench();
    const BASH_ENV = plant(join(temporary, '.bashrc'), `touch '${root}/escaped' 2>/dev/null`);
    expect((await processes.exec(spec(['true'], {}, { BASH_ENV }), 60_000)).code).toBe(0);
    expect(existsSync(join(root, 'escaped'))).toBe(false);
  });
});

describe.runIf(isLinux)("the sandbox's status", () => {
  test('names what is missing, starts nothing meanwhile, and recovers', async () => {
    const { processes, owner, root, spec } = sandboxBench();
    const command = spec(['true'], {});
    const { PATH } = owner;
    owner.PATH = root;
    expect(await processes.sandboxStatus()).toMatchObject({
      available: false,
      cause: expect.stringContaining('bubblewrap, socat, ripgrep, and bash'),
    });
    await expect(processes.exec(command, 60_000)).rejects.toThrow(/needs bubblewrap/);
    owner.PATH = PATH;
    expect(await processes.sandboxStatus()).toEqual({ available: true });
  });

  test('comes from a real trial', async () => {
    const { processes, owner, root } = sandboxBench();
    plant(join(root, 'bin', 'bwrap'), '#!/bin/sh\necho "bwrap: out of order" >&2; exit 1\n', 0o755);
    owner.PATH = `${join(root, 'bin')}${delimiter}${owner.PATH}`;
    expect(await processes.sandboxStatus()).toMatchObject({ cause: expect.stringContaining('out of order') });
  });

  test('names AppArmor when that is the cause', () => {
    const restricted = (name: string) => (name.includes('apparmor') ? '1' : null);
    expect(explainFailure('bwrap: setting up uid map: Permission denied', restricted)).toMatchObject({
      cause: expect.stringContaining('AppArmor'),
      command: expect.stringContaining('kernel.apparmor_restrict_unprivileged_userns=0'),
    });
  });
});

test('the base environment is an allow-list', () => {
  const kept = { PATH: '/bin', LANG: 'de_DE.UTF-8', SSL_CERT_FILE: '/ca.pem', JAVA_HOME: '/jdk' };
  const dropped = { GITHUB_TOKEN: SECRET, SSH_AUTH_SOCK: SECRET, HTTPS_PROXY: SECRET, NODE_OPTIONS: SECRET };
  expect(baseEnvironment({ ...kept, ...dropped, TERM: 'dumb', HOME: scratchFolder() })).toEqual({
    ...kept,
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  });
});
