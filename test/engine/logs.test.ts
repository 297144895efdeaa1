import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { plainText } from '../../engine/logs/plain-text.ts';
import { createRepository } from '../support/git.ts';
import { isWindows, plant, processBench, watch } from '../support/processes.ts';
import { shellAgent, Skep, stopEverySkep, until, WAIT_FOR_RELEASE } from '../support/skep.ts';

const KEY = 'dummy-key-0123456789abcdef';
const COMMIT = 'echo new > new.txt; git add -A; git commit -qm Change';
const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index + 1));

afterEach(stopEverySkep);

describe('plain text', () => {
  const plain = (output: string) => plainText(output, { cols: 20, rows: 5 }, false);

  test.each([
    [
      'drops colours and keeps long lines whole',
      `\x1b[31m${'x'.repeat(50)}\x1b[0m\r\n蜂🐝`,
      `${'x'.repeat(50)}\n蜂🐝`,
    ],
    [
      'keeps only the last of a redrawn line',
      'one\r\n10%\r99%\r\nwait\r\n\x1b[A\x1b[2Kdone',
      'one\n99%\ndone',
    ],
    ['keeps what was cleared', 'before\r\n\x1b[H\x1b[2J\x1b[3Jafter', 'before\nafter'],
    [
      'keeps what a full screen showed',
      'start\r\n\x1b[?1049h\x1b[2;1Hfirst\x1b[2J\x1b[Hsecond\x1b[?1049l',
      'start\nfirst\nsecond',
    ],
  ])('%s', async (_, output, text) => expect(await plain(output)).toBe(text));

  test('loses no line of a long output that has to be played', async () => {
    const lines = numbers(9_000).map((number) => number.padStart(30, '.'));
    expect(await plain(`\x1b[K${lines.join('\r\n')}`)).toBe(lines.join('\n'));
  });
});

describe.skipIf(isWindows)('a log', () => {
  async function started(script: string, settings: object = {}) {
    const repos = [
      { name: 'acme/api', path: createRepository().path, setup: 'echo setting up', verify: 'echo checked' },
    ];
    const all = { repos, ...shellAgent(script), ...settings };
    const skep = await new Skep(all, { DUMMY_API_KEY: KEY }).start();
    const start = async () =>
      (await until('a run', () => skep.call('runs.start', { repo: 'acme/api', task: 'Work' }))).run;
    return { skep, all, start, logs: join(skep.home, 'logs', 'terminals') };
  }

  test('holds no secret, nor does the tail or a later view', async () => {
    const { processes, spec, home } = processBench();
    const script = String.raw`printf dummy-key; read x; printf '\033[1m-0123\n456789abcdef\n'; echo also-a-secret; printf dum`;
    const live = watch(processes, 'one');
    const child = await processes.spawn('one', {
      ...spec(['sh', '-c', script], null, { MY_TOKEN: KEY }),
      secrets: ['also-a-secret'],
    });
    await live.shows('dummy-key');
    child.write('\r');
    const masked = [9, 5, 12, 13].map((length) => '•'.repeat(length)).join('\n') + '\ndum';
    expect((await child.exited).tail).toBe(masked);
    const stored = readFileSync(join(home.terminals, 'one.log'), 'utf8');
    expect(await plainText(stored, { cols: 120, rows: 30 }, false)).toBe(masked);
  });

  test('is read by round and page after a restart, searched and exported', async () => {
    const { skep, start, logs } = await started(`echo ${KEY}; seq 200000; echo 'a (needle)'; ${COMMIT}`);
    const run = await start();
    await skep.runReaches(run, 'done');
    await skep.crashAndRestart();

    const last = await skep.call('logs.read', { run });
    expect(last.rounds.slice(0, 2)).toMatchObject([
      { kind: 'setup', firstPage: 0, pages: 1, exitCode: 0 },
      { kind: 'agent', firstPage: 1, pages: 2 },
    ]);
    expect(last.rounds.at(-1)!.kind).toBe('verify');
    expect(last.text).toContain('checked');
    expect(await skep.call('logs.find', { run, query: 'A (NEEDLE', from: 3 })).toEqual({ page: 2 });
    expect(await skep.call('logs.find', { run, query: '.*', backwards: true })).toEqual({ page: null });

    const path = join(skep.ownerHome, 'run.log');
    await skep.call('logs.export', { run, path });
    const exported = readFileSync(path, 'utf8');
    expect(exported.includes(`${'•'.repeat(KEY.length)}\n${numbers(200_000).join('\n')}\na (needle)\n`)).toBe(
      true,
    );
    expect(exported.slice(0, 500)).toMatch(/^=== Set-up, .*setting up.*=== Agent, /s);
    expect(readFileSync(join(logs, `${run}.log`)).includes(KEY)).toBe(false);

    await expect(skep.call('logs.export', { run, path })).rejects.toThrow(/already exists/);
    await expect(skep.call('logs.export', { run, path: 'run.log' })).rejects.toThrow(/full path/);
    await expect(skep.call('logs.read', { run: '../skep' })).rejects.toThrow(/no run/);
  });

  test('is bounded, and removed when old or over the limit, but never while its run is live', async () => {
    const { skep, all, start, logs } = await started(`seq 300000; echo '!'; ${WAIT_FOR_RELEASE}`, {
      logs: { keep_mb: 2 },
    });
    const run = await start();
    await skep.agentWaits(run);
    // A last digit could begin the run's token, and would then be held back.
    await until('the end', async () => (await skep.call('logs.read', { run })).text.endsWith('300000\n!'));
    expect(await skep.call('logs.read', { run })).toMatchObject({
      isTrimmed: true,
      rounds: [{ kind: 'agent' }],
    });
    const parts = readdirSync(logs).map((name) => join(logs, name));
    expect(parts.reduce((sum, part) => sum + statSync(part).size, 0)).toBeLessThan(1_500_000);

    const aged = (file: string, days: number) => {
      const then = new Date(Date.now() - days * 86_400_000);
      utimesSync(file, then, then);
      return file;
    };
    for (const part of parts) aged(part, 99);
    const [expired, large, recent] = [
      aged(plant(join(logs, 'expired.log'), 'x'), 9),
      aged(plant(join(logs, 'large.log'), 'x'.repeat(3_000_000)), 3),
      aged(plant(join(logs, 'recent.log'), 'x'), 2),
    ];
    skep.configure({ ...all, logs: { keep_mb: 2, keep_days: 7 } });
    await until('the removal', () => !existsSync(large));
    expect([expired, recent, ...parts].map(existsSync)).toEqual([false, true, true, true]);
  });
});
