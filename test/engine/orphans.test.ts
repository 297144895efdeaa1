import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listProcesses, startTimeOf } from '../../engine/terminal/process-table.ts';
import { isWindows, nodeScript, processBench, until, watch } from '../support/processes.ts';

const STUBBORN = `process.on('SIGTERM', () => {}); process.on('SIGHUP', () => {}); setInterval(() => {}, 1000); console.log('up')`;

/** Starts one child of each kind that tends to be left behind, all deaf to SIGTERM. It exits on a key. */
const UNRULY_AGENT = `
  const { spawn } = require('node:child_process');
  const stubborn = ${JSON.stringify(STUBBORN)};
  const start = (code, options) => new Promise((resolve) =>
    spawn(process.execPath, ['-e', code], { stdio: ['ignore', 'pipe', 'ignore'], ...options }).stdout.once('data', resolve));
  const twiceRemoved = 'require("node:child_process").spawn(process.execPath, ["-e", ' + JSON.stringify(stubborn) + '], { detached: true, stdio: "inherit" }).unref()';
  process.on('SIGTERM', () => {}); process.on('SIGHUP', () => {});
  process.stdin.on('data', () => process.exit(0)).on('error', () => {});
  Promise.all([
    start(stubborn),
    start(stubborn, { detached: true }),
    start(stubborn, { env: { FAMILY: process.env.FAMILY } }),
    start(twiceRemoved, { detached: true }),
  ]).then(() => console.log('all started'));`;

async function withEntry(entry: string) {
  return (await listProcesses()).filter((row) => row.environment.includes(entry));
}

/** Counts processes by a variable of the test's own, not by what the product looks for. */
function family() {
  const FAMILY = randomUUID();
  return { env: { FAMILY }, alive: () => withEntry(`FAMILY=${FAMILY}`) };
}

async function bystander(env = {}) {
  const child = spawn(process.execPath, ['-e', STUBBORN], { env, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return { pid: child.pid!, isAlive: async () => (await startTimeOf(child.pid!)) !== null };
}

/** The supervisor above a process, and everything directly under it, such as the sandbox's socat. */
async function supervisorOf(pid: number) {
  const table = await listProcesses();
  const supervisor = table.find((row) => row.pid === pid)!.parent;
  const pids = [supervisor, ...table.filter((row) => row.parent === supervisor).map((row) => row.pid)];
  const areGone = async () => !(await listProcesses()).some((row) => pids.includes(row.pid));
  return { pid: supervisor, areGone };
}

describe.skipIf(isWindows).each([
  ['unconfined', null],
  ['confined', {}],
])('no process is left behind (F1), %s', (_, access) => {
  async function unruly() {
    const bench = processBench();
    const { env, alive } = family();
    const view = watch(bench.processes, 'one');
    const child = await bench.processes.spawn('one', bench.spec(nodeScript(UNRULY_AGENT), access, env));
    await view.shows('all started');
    expect((await alive()).length).toBeGreaterThanOrEqual(5);
    return { ...bench, view, child, alive };
  }

  test('after a stop, which spares other processes and other terminals', async () => {
    const { processes, spec, child, alive } = await unruly();
    const other = await bystander();
    const sibling = await processes.spawn('two', {
      ...spec(['sleep', '600'], access),
      marker: child.identity.marker,
    });
    expect((await child.kill()).code).toBe(137);
    expect(await alive()).toEqual([]);
    expect(await other.isAlive()).toBe(true);
    expect(await startTimeOf(sibling.identity.pid!)).toBe(sibling.identity.startTime);
  });

  test('after the agent exits by itself', async () => {
    const { child, alive } = await unruly();
    child.write('\r');
    expect((await child.exited).code).toBe(0);
    expect(await alive()).toEqual([]);
  });

  test('after a quit', async () => {
    const { processes, child, alive } = await unruly();
    const supervisor = await supervisorOf(child.identity.pid!);
    await processes.close();
    expect((await child.exited).code).toBe(137);
    expect(await alive()).toEqual([]);
    expect(await supervisor.areGone()).toBe(true);
  });

  test('after the supervisor is killed, and the next use brings the views back', async () => {
    const { processes, spec, view, child, alive } = await unruly();
    const supervisor = await supervisorOf(child.identity.pid!);
    process.kill(supervisor.pid, 'SIGKILL');
    expect(await child.exited).toMatchObject({
      code: 137,
      tail: expect.stringContaining('supervisor stopped'),
    });
    expect(await alive()).toEqual([]);
    expect(await supervisor.areGone()).toBe(true);
    expect(view.events.at(-1)).toEqual({ type: 'live', live: false });
    await processes.spawn('one', spec(['echo', 'back again'], access));
    await view.shows('all started\nback again');
  });

  test('after the engine is killed', async () => {
    const { home, installation, spec } = processBench();
    const { env, alive } = family();
    const source = `
      import { createProcesses } from ${JSON.stringify(new URL('../../engine/terminal/client.ts', import.meta.url))};
      const [options, spec] = JSON.parse(process.argv[1]);
      const processes = createProcesses({ ...options, ownerEnv: async () => process.env });
      const child = await processes.spawn('one', spec);
      processes.attach('one', (event) => event.data?.includes('all started') && console.log(child.identity.pid));`;
    const input = JSON.stringify([{ home, installation }, spec(nodeScript(UNRULY_AGENT), access, env)]);
    const engine = spawn(process.execPath, ['--input-type=module', '-e', source, input]);
    onTestFinished(() => void engine.kill('SIGKILL'));
    const supervisor = await supervisorOf(parseInt(String(await once(engine.stdout, 'data'))));
    engine.kill('SIGKILL');
    await until(supervisor.areGone);
    expect(await alive()).toEqual([]);
  });

  test('a stopped program is first given the chance to save', async () => {
    const { processes, spec, workspace } = processBench();
    const saving = `process.on('SIGTERM', () => setTimeout(() => { fs.writeFileSync('saved', 'yes'); process.exit(); }, 100));
      console.log('up'); setInterval(() => {}, 1000)`;
    const child = await processes.spawn('one', spec(nodeScript(saving), access));
    await watch(processes, 'one').shows('up');
    await child.kill();
    expect(readFileSync(join(workspace, 'saved'), 'utf8')).toBe('yes');
  });

  test('exec leaves no background child', async () => {
    const { processes, spec } = processBench();
    const { env, alive } = family();
    const result = await processes.exec(spec(['sh', '-c', 'sleep 600 & echo done'], access, env), 60_000);
    expect(result).toMatchObject({ code: 0, stdout: 'done\n' });
    await until(async () => (await alive()).length === 0);
  });
});

test.skipIf(isWindows)(
  "an earlier engine's leftovers are ended, but not a process that reuses an id",
  async () => {
    const { processes, spec } = processBench();
    const marker = randomUUID();
    const marked = await bystander({ SKEP_MARKER: marker });
    const known = await bystander();
    const reused = await bystander({ SKEP_MARKER: `${marker}-other` });
    const current = await processes.spawn('one', spec(['sleep', '600']));
    await processes.endLeftovers([
      { marker, pid: null, startTime: null },
      { marker: 'gone', pid: known.pid, startTime: await startTimeOf(known.pid) },
      { marker: '', pid: reused.pid, startTime: 'long ago' },
    ]);
    expect([await marked.isAlive(), await known.isAlive(), await reused.isAlive()]).toEqual([
      false,
      false,
      true,
    ]);
    expect(await startTimeOf(current.identity.pid!)).not.toBeNull();
  },
);
