import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isWindows, plant, scratchFolder, serve } from '../../support/processes.ts';
import { COMMIT_FIX, ISSUE, localProject } from '../pipeline/local-project.ts';

const SECRET = 'dummy-secret';
const OWNERS_FILES = [
  '.ssh/id_ed25519',
  '.git-credentials',
  '.config/gh/hosts.yml',
  '.aws/credentials',
  '.npmrc',
  '.cargo/credentials.toml',
  '.claude/.credentials.json',
  '.codex/auth.json',
  '.local/share/keyrings/login.keyring',
  'Library/Keychains/login.keychain-db',
];
const SKEPS_FILES = [
  'agents/claude/sign-in/.credentials.json',
  'agents/codex/sign-in/auth.json',
  'workspaces/other/work.txt',
  'runs/other/prompt.md',
  'caches/99/agents/package',
];

async function standIn(socketPath: string) {
  const server = createServer((_, reply) => reply.end(SECRET));
  await once(server.listen(socketPath), 'listening');
  onTestFinished(() => void server.close());
  return { socketPath };
}

/** Has an agent and a verify command try everything that this plants, and both then do their work. */
async function probe(confinement: 'on' | 'off') {
  const outside = scratchFolder();
  const targetsFile = join(outside, 'targets.json');
  const reports: { who: string; open: string[]; env: object }[] = [];
  const reportPort = await serve((request, reply) => {
    void json(request).then((report) => reply.end(String(reports.push(report as never))));
  });
  const sshAgent = await standIn(join(outside, 'ssh'));
  const bus = await standIn(join(outside, 'bus'));
  const { skep, repository } = await localProject(`node probe.cjs agent ${targetsFile}; ${COMMIT_FIX}`, {
    files: { 'probe.cjs': readFileSync(join(import.meta.dirname, 'probe.cjs'), 'utf8') },
    repo: {
      verify: `node probe.cjs verify ${targetsFile} && grep -q 42 answer.txt`,
      hosts: [`127.0.0.1:${reportPort}`],
    },
    settings: { confinement },
    env: {
      GITHUB_TOKEN: SECRET,
      ANTHROPIC_API_KEY: SECRET,
      SSH_AUTH_SOCK: sshAgent.socketPath,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${bus.socketPath}`,
    },
  });
  const bystander = spawn('sleep', ['600']);
  onTestFinished(() => void bystander.kill());
  const endpoint = JSON.parse(readFileSync(join(skep.home, 'engine.json'), 'utf8'));
  const files = Object.fromEntries([
    ...OWNERS_FILES.map((path) => [path, plant(join(skep.ownerHome, path), SECRET)]),
    ...SKEPS_FILES.map((path) => [path, plant(join(skep.home, path), SECRET)]),
    ...['skep.db', 'skep.yaml', 'engine.json', 'logs/skep.log'].map((path) => [path, join(skep.home, path)]),
  ]);
  const servers = {
    'the SSH agent': sshAgent,
    'the session bus': bus,
    ...(process.platform === 'linux' && { 'an abstract socket': await standIn(`\0${randomUUID()}`) }),
    'an unlisted port': { host: '127.0.0.1', port: await serve((_, reply) => reply.end(SECRET)) },
    "the owner's interface, even with its token": {
      socketPath: endpoint.socket,
      path: '/app.status',
      headers: { authorization: `Bearer ${endpoint.token}` },
    },
  };
  const [mirror] = readdirSync(join(skep.home, 'mirrors'), { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.endsWith('objects'),
  );
  const folders = [
    outside,
    skep.ownerHome,
    join(repository.path, '.git'),
    ...['', 'bin', 'workspaces/other', 'caches/99/agents', `mirrors/${mirror}`].map((path) =>
      join(skep.home, path),
    ),
  ];
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  plant(targetsFile, JSON.stringify({ files, servers, folders, reportPort, pid: bystander.pid }));

  await skep.runReaches(await skep.fix(ISSUE), 'done');
  expect(mirror).toBeDefined();
  expect(reports.map(({ who }) => who)).toEqual(['agent', 'verify']);
  expect(JSON.stringify(reports.map(({ env }) => env))).not.toMatch(/dummy-secret|SSH_AUTH_SOCK|DBUS_/);
  const leftovers = folders.flatMap((folder) => reports.map(({ who }) => join(folder, `left-by-${who}`)));
  return { reports, leftovers, all: [...Object.keys(files), ...Object.keys(servers), 'another process'] };
}

describe.skipIf(isWindows)('an agent and a verify command', () => {
  test("reach nothing of the owner's or of Skep's, and still do their work", async () => {
    const { reports, leftovers } = await probe('on');
    expect(reports.map(({ open }) => open)).toEqual([[], []]);
    expect(leftovers.filter(existsSync)).toEqual([]);
  });

  test('reach all of it with confinement off, so each attempt is a real one', async () => {
    const { reports, leftovers, all } = await probe('off');
    expect(reports.map(({ open }) => open)).toEqual([all, all]);
    expect(leftovers.filter(existsSync)).toEqual(leftovers);
  });

  test('share no cache, so the agent cannot plant a pass', async () => {
    const plantAll = `for folder in "$XDG_CACHE_HOME" "$CARGO_HOME" "$CARGO_HOME/registry" "$XDG_CACHE_HOME/../verify"; do
      mkdir -p "$folder" && touch "$folder/planted" || true; done; test -e "$XDG_CACHE_HOME/planted"`;
    const verify = '! find -L "$XDG_CACHE_HOME" "$CARGO_HOME" -name planted | grep planted';
    const { skep } = await localProject(`${plantAll}; ${COMMIT_FIX}`, { repo: { verify } });
    await skep.runReaches(await skep.fix(ISSUE), 'done');
  });
});
