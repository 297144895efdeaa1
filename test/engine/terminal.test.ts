import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isWindows, nodeScript, plant, processBench, until, watch } from '../support/processes.ts';

const sh = (script: string) => ['sh', '-c', script];
const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index + 1));

/** A hundred characters each, so that 80,000 of them reach the mark at which a view holds its process back. */
const wideLines = (count: number) => ['seq', '-f', '%098g', String(count)];
const wideNumbers = (count: number) => numbers(count).map((number) => number.padStart(98, '0'));

describe.skipIf(isWindows).each([
  ['unconfined', null],
  ['confined', {}],
])('a terminal, %s', (_, access) => {
  test('takes typing, and reports the exit code and the last lines as plain text', async () => {
    const { processes, spec } = processBench();
    const view = watch(processes, 'one');
    const script = `echo name?; read name; printf '\\033[31mold\\rnew %s\\033[0m\\n%0300d\\n' "$name" 7; exit 3`;
    const child = await processes.spawn('one', spec(sh(script), access));
    await view.shows('name?');
    expect(child.lastTypedAt()).toBeNull();
    view.link.write('bee\r');
    expect(await child.exited).toEqual({ code: 3, tail: `name?\nbee\nnew bee\n${'7'.padStart(300, '0')}` });
    expect(child.lastTypedAt()).not.toBeNull();
    expect(view.events[0]!.type).toBe('screen');
    expect(view.events.flatMap((event) => (event.type === 'live' ? event.live : []))).toEqual([
      false,
      true,
      false,
    ]);
  });

  test('tells the process of a resize', async () => {
    const { processes, spec } = processBench();
    const view = watch(processes, 'one');
    const script = `process.stdout.on('resize', () => console.log(process.stdout.getWindowSize().join('x')));
      console.log('ready'); setInterval(() => {}, 1000)`;
    await processes.spawn('one', spec(nodeScript(script), access));
    await view.shows('ready');
    view.link.resize(NaN, -1);
    view.link.resize(91, 17);
    await view.shows('91x17');
    const late = watch(processes, 'one');
    expect(await until(() => late.events[0])).toMatchObject({ type: 'screen', cols: 91, rows: 17 });
  });

  test('hands arguments over untouched, and only the given environment', async () => {
    const { processes, spec } = processBench();
    const echo = (words: string[]) =>
      nodeScript('console.log(JSON.stringify(process.argv.slice(1)))', ...words);
    const word = fc.oneof(
      fc.string(),
      fc.constantFrom('', '$(id)', '`id`', "'", '"', '\\', '\n', '!', '*', '🐝'),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(word), async (words) => {
        expect(JSON.parse((await processes.exec(spec(echo(words), access), 60_000)).stdout)).toEqual(words);
      }),
      { seed: 2, numRuns: 8, examples: [[["'".repeat(100_000)]]] },
    );
    const { stdout } = await processes.exec(spec(['env'], access, { GIVEN: 'yes' }), 60_000);
    expect(stdout).toContain('GIVEN=yes');
    expect(stdout).not.toMatch(/ELECTRON_RUN_AS_NODE|VITEST|SKEP_ARG/);
  });

  test('exec keeps the two outputs apart, and ends a process that takes too long', async () => {
    const { processes, spec } = processBench();
    const result = await processes.exec(spec(sh('echo out; echo err >&2; exit 4'), access), 60_000);
    expect(result).toEqual({ code: 4, stdout: 'out\n', stderr: 'err\n' });
    const slow = await processes.exec(spec(['sleep', '600'], access), 200);
    expect(slow.code).toBeGreaterThan(128);
    expect(slow.stderr).toContain('took more than');
  });
});

describe.skipIf(isWindows)('a terminal', () => {
  test('names a missing program, a missing folder, a bad id and a terminal in use', async () => {
    const { processes, spec, workspace } = processBench();
    await expect(processes.spawn('one', spec(['no-such-agent']))).rejects.toThrow(
      /"no-such-agent".*no such program/,
    );
    const elsewhere = { ...spec(['true']), cwd: join(workspace, 'gone') };
    await expect(processes.exec(elsewhere, 1_000)).rejects.toThrow(/gone does not exist/);
    await expect(processes.spawn('one', spec(['echo', 'x'.repeat(200_000)]))).rejects.toThrow(/128 KB/);
    for (const id of ['', '../escape', 'a/b', '.hidden']) {
      expect(() => processes.attach(id, () => {})).toThrow(/not a terminal's id/);
    }
    await processes.spawn('one', spec(['sleep', '600']));
    await expect(processes.spawn('one', spec(['true']))).rejects.toMatchObject({ code: 'refused' });
  });

  test.each([0, 2])('answers each query once with %i views', async (count) => {
    const { processes, spec } = processBench();
    const views = Array.from({ length: count }, () => watch(processes, 'one'));
    // The status report is asked for last, so any second answer to the others would come before it.
    const script = String.raw`process.stdin.setRawMode(true); let got = '';
      process.stdin.on('data', (data) => {
        got += data;
        if (got.includes('[0n')) console.log(got.replaceAll('\x1b', '^')), process.exit();
      });
      process.stdout.write('\x1b[c\x1b[6n\x1b[?2004$p\x1b]11;?\x07\x1b[5n')`;
    const child = await processes.spawn('one', spec(nodeScript(script)));
    expect((await child.exited).tail).toMatch(
      /^\^\[\?1;2c\^\[1;1R\^\[\?2004;2\$y\^\]11;rgb:[\w/]+\^\\\^\[0n$/,
    );
    const next = await processes.spawn('one', spec(['sleep', '600']));
    views[0]?.link.write('\x1b[I\x1b[<35;4;4M');
    expect(next.lastTypedAt()).toBeNull();
  });

  test('tells what a process shows, without what the one before it left', async () => {
    const { processes, spec } = processBench();
    const first = await processes.spawn('one', spec(sh(String.raw`printf '\033]0;Busy\007Trust?'; read x`)));
    await expect
      .poll(() => first.look(), { timeout: 180_000 })
      .toEqual({ title: 'Busy', text: 'Trust?', printedAt: expect.any(Number) });
    await first.kill();
    expect((await first.look()).text).toBe('Trust?');
    const second = await processes.spawn('one', spec(sh('read x; echo next; read x')));
    expect(await second.look()).toEqual({ title: '', text: '', printedAt: null });
    second.write('go\r');
    await expect.poll(async () => (await second.look()).text, { timeout: 180_000 }).toBe('go\nnext');
  });

  test('a stuck view is left behind and later shown a fresh screen, and the others lose nothing', async () => {
    const { processes, spec, home } = processBench();
    const stuck = watch(processes, 'one', { acknowledges: false });
    const prompt = watch(processes, 'one');
    const child = await processes.spawn('one', spec(wideLines(200_000)));
    await child.exited;
    const whole = `${wideNumbers(200_000).join('\r\n')}\r\n`;
    expect(prompt.streamed().includes(whole)).toBe(true);
    expect(readFileSync(join(home.terminals, 'one.log'), 'utf8').includes(whole)).toBe(true);
    expect(stuck.streamed().length).toBeLessThan(whole.length);

    stuck.link.acknowledge(stuck.streamed().length);
    await stuck.shows(wideNumbers(200_000).slice(-2).join('\n'));
  });

  test('has the size of the view that claimed it last, and tells the others', async () => {
    const { processes } = processBench();
    const [first, second] = [watch(processes, 'one'), watch(processes, 'one')];
    first.link.resize(100, 20);
    second.link.resize(60, 10);
    first.link.resize(110, 25, false);
    second.link.resize(61, 10, false);
    second.link.close();
    const widths = () => first.events.flatMap((event) => (event.type === 'size' ? event.cols : []));
    await expect.poll(widths, { timeout: 180_000 }).toEqual([100, 60, 61, 110]);
  });

  test('keeps the last output of a process that exits while it is held back', async () => {
    const { processes, spec } = processBench();
    for (const lines of [80_001, 80_100, 80_400, 81_000]) {
      const view = watch(processes, `t${lines}`, { acknowledges: false });
      const child = await processes.spawn(`t${lines}`, spec(wideLines(lines)));
      const release = setTimeout(() => view.link.close(), 600);
      expect((await child.exited).tail.split('\n')).toEqual(wideNumbers(lines).slice(-100));
      clearTimeout(release);
    }
  });

  test('a view that attaches in mid-stream sees every line once', async () => {
    const { processes, spec } = processBench();
    const first = watch(processes, 'one');
    const script = `let n = 0; const timer = setInterval(() => { console.log(++n); if (n === 900) clearInterval(timer); }, 1)`;
    const child = await processes.spawn('one', spec(nodeScript(script)));
    await first.shows('\n200\n');
    const late = watch(processes, 'one');
    await child.exited;
    await late.shows('900');
    expect((await late.text()).split('\n')).toEqual(numbers(900));
  });

  test('replays a full-screen program with its modes, and undoes them when it is killed', async () => {
    const { processes, spec } = processBench();
    const first = watch(processes, 'one');
    const script = String.raw`echo before; printf '\033[?1049h\033[?2004h\033[H🐝\033[4Gafter'; sleep 600`;
    const child = await processes.spawn('one', spec(sh(script)));
    await first.shows('after');
    const late = watch(processes, 'one');
    await late.shows('after');
    expect(await late.text()).toBe('🐝 after');
    expect(late.xterm.modes.bracketedPasteMode).toBe(true);
    await child.kill();
    processes.announce('one', 'Stopped\x1b[2J\x07\nby you');
    await late.shows('by you');
    expect(await late.text()).toBe('before\nStopped[2J by you');
    expect(late.xterm.modes.bracketedPasteMode).toBe(false);
  });

  test('shows an old log after a restart at its size, and reads only the end of a huge one', async () => {
    const { processes, spec, start, home } = processBench();
    watch(processes, 'one').link.resize(70, 12);
    await (
      await processes.spawn('one', spec(['seq', '50']))
    ).exited;
    await processes.close();
    await expect(processes.exec(spec(['true']), 1_000)).rejects.toThrow(/shutting down/);
    const huge = plant(join(home.terminals, 'huge.log'), 'the first line\r\n');
    for (let part = 0; part < 10; part++) appendFileSync(huge, `${'x'.repeat(98)}\r\n`.repeat(100_000));
    appendFileSync(huge, 'the last line\r\n');

    const restarted = start();
    const [small, large] = [watch(restarted, 'one'), watch(restarted, 'huge')];
    await small.shows('50');
    expect((await small.text()).split('\n')).toEqual(numbers(50));
    expect(small.events[0]).toMatchObject({ cols: 70, rows: 12 });
    await large.shows('the last line');
    expect(JSON.stringify(large.events).length).toBeLessThan(1_000_000);
  });
});
