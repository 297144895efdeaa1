import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync, closeSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { quote } from 'shell-quote';
import { condaBinFolder, condaSkipReason } from './conda-program.ts';

export const GITEA_VERSION = '1.25.5';
export const PASSWORD = 'test-password-1';

export interface GiteaSettings {
  /** Gitea as its users have it, checking mergeability in the background rather than at once. */
  defaultQueue?: boolean;
  /** The most rows that one page may hold. */
  pageSize?: number;
}

export interface GiteaServer {
  url: string;
  /** The token of "maintainer", the site's administrator, with every scope. */
  token: string;
  stop(): Promise<void>;
}

export function giteaSkipReason(suite: string): Promise<string | null> {
  return condaSkipReason('gitea', GITEA_VERSION, suite);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/**
 * With an immediate merge check, Gitea deadlocks when a pull request is read while it waits to be checked. Its channel
 * queue marks an entry only after sending it, so under load one can stay marked and never be checked again. A suite
 * that merges many pull requests into one base needs `defaultQueue`.
 */
const QUICK_QUEUES = '[queue]\nTYPE = immediate\n[queue.pr_patch_checker]\nTYPE = channel\nBATCH_LENGTH = 1';

function configuration(
  port: number,
  hooks: string,
  { defaultQueue = false, pageSize = 50 }: GiteaSettings,
): string {
  return `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$50
[git.config]
core.hooksPath = ${hooks}
core.fsync = none
[indexer]
ISSUE_INDEXER_TYPE = db
[api]
MAX_RESPONSE_ITEMS = ${pageSize}
[log]
LEVEL = Warn
[cron.update_checker]
ENABLED = false
${defaultQueue ? '' : QUICK_QUEUES}
`;
}

/** Gitea's own hooks without their shell wrappers, and without `update`, which only refuses pushes to refs/pull. */
function writeHooks(folder: string, program: string): string {
  const hooks = join(folder, 'hooks');
  mkdirSync(hooks);
  for (const name of ['pre-receive', 'post-receive']) {
    const command = quote([program, 'hook', '--config', join(folder, 'custom', 'conf', 'app.ini'), name]);
    writeFileSync(join(hooks, name), `#!/bin/sh\nexec ${command}\n`, { mode: 0o755 });
  }
  return hooks;
}

export async function startGiteaServer(settings: GiteaSettings): Promise<GiteaServer> {
  const bin = await condaBinFolder('gitea', GITEA_VERSION);
  const program = join(bin, 'gitea');
  const folder = mkdtempSync(join(tmpdir(), 'skep-gitea-'));
  const PATH = [bin, '/usr/bin', '/bin'].join(delimiter);
  // Every hook starts Gitea again, and half of that time would go on collecting garbage.
  const env = { HOME: folder, GITEA_WORK_DIR: folder, PATH, GOGC: 'off', GOMEMLIMIT: '400MiB' };
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  mkdirSync(join(folder, 'custom', 'conf'), { recursive: true });
  writeFileSync(
    join(folder, 'custom', 'conf', 'app.ini'),
    configuration(port, writeHooks(folder, program), settings),
  );

  const command = (line: string) => promisify(execFile)(program, line.split(' '), { cwd: folder, env });
  await command('migrate');
  const { stdout } = await command(
    `admin user create --admin --username maintainer --password ${PASSWORD} --email maintainer@example.test ` +
      '--must-change-password=false --access-token --access-token-scopes all',
  );

  const logFile = join(folder, 'gitea.log');
  const log = openSync(logFile, 'a');
  const server = spawn(program, ['web'], { cwd: folder, env, stdio: ['ignore', log, log] });
  closeSync(log);
  const exited = once(server, 'exit');
  const kill = () => void server.kill('SIGKILL');
  process.once('exit', kill);

  async function stop() {
    process.off('exit', kill);
    kill();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }

  const deadline = Date.now() + 120_000;
  while (!(await fetch(`${url}/api/healthz`).catch(() => null))?.ok) {
    if (server.exitCode !== null || Date.now() > deadline) {
      const printed = readFileSync(logFile, 'utf8');
      await stop();
      throw new Error(`Gitea did not start:\n${printed}`);
    }
    await sleep(50);
  }
  return { url, token: /\b[0-9a-f]{40}\b/.exec(stdout)![0], stop };
}
