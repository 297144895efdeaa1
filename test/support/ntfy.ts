import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { condaBinFolder, condaSkipReason } from './conda-program.ts';
import { temporaryFolder } from './git.ts';
import { freePort } from './gitea-server.ts';
import { until } from './skep.ts';

const VERSION = '2.21.0';

export const ntfySkipReason = (suite: string) => condaSkipReason('ntfy', VERSION, suite);

/** The real server, on loopback, with one topic that only `token` may use. */
export async function startNtfy() {
  const program = join(await condaBinFolder('ntfy', VERSION), 'ntfy');
  const [folder, host] = [temporaryFolder(), `127.0.0.1:${await freePort()}`];
  const config = join(folder, 'server.yml');
  const auth = { 'auth-file': join(folder, 'users.db'), 'auth-default-access': 'deny-all' };
  writeFileSync(config, stringify({ 'listen-http': host, ...auth }));
  const env = { HOME: folder, NTFY_CONFIG_FILE: config, NTFY_PASSWORD: 'test-password-1' };
  const server = spawn(program, ['serve'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  await until('ntfy', async () => (await fetch(`http://${host}/v1/health`)).ok);
  const command = (...args: string[]) => promisify(execFile)(program, args, { env });
  await command('user', 'add', '--role=admin', 'owner');
  const { stdout, stderr } = await command('token', 'add', 'owner');
  const [token] = /tk_\w+/.exec(stdout + stderr)!;
  const address = `http://${host}/unguessable-topic`;
  return {
    address,
    token,
    /** What a phone would get. */
    async messages(): Promise<{ title: string; message: string; click?: string }[]> {
      const reply = await fetch(`${address}/json?poll=1`, { headers: { authorization: `Bearer ${token}` } });
      return (await reply.text()).split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    },
    async stop() {
      server.kill();
      await exited;
    },
  };
}
