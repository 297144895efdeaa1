import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import which from 'which';
import { desktopEnv } from './desktop.ts';
import { temporaryFolder } from './git.ts';

export interface ShownNotification {
  title: string;
  /** As it was sent, markup escapes included. */
  body: string;
  /** Clicks it. Older ones that are still on the screen are dismissed first. */
  click(): Promise<void>;
}

export interface Dunst {
  /** Waits for a notification that has not been returned before, whose title or body matches. */
  next(text?: string | RegExp): Promise<ShownNotification>;
  /** The titles of all that it has been sent. */
  titles(): string[];
  /** How many are on the screen. */
  displayed(): Promise<number>;
  stop(): Promise<void>;
}

/** Why a test that needs dunst must skip, or null. On Linux in CI it never may: `npm test` installs dunst. */
export function dunstSkipReason(): string | null {
  if (process.platform !== 'linux') return 'dunst runs on Linux only';
  if (process.env.CI === 'true' || which.sync('dunst', { nothrow: true })) return null;
  const reason = 'dunst is not installed (sudo apt-get install dunst)';
  console.warn(`Skipping: ${reason}`);
  return reason;
}

/** Starts a real notification server on the tests' own bus. Start it before the app. */
export async function startDunst(): Promise<Dunst> {
  const env = desktopEnv();
  const config = join(temporaryFolder(), 'dunstrc');
  writeFileSync(
    config,
    '[global]\nmarkup = full\nstack_duplicates = false\nhistory_length = 0\n[all]\ntimeout = 0\n',
  );
  const server = spawn('dunst', ['-config', config, '-print'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(server, 'spawn');
  const exited = once(server, 'exit');
  let printed = '';
  server.stdout.setEncoding('utf8').on('data', (text: string) => (printed += text));
  const control = async (...args: string[]) => (await promisify(execFile)('dunstctl', args, { env })).stdout;
  await expect(() => control('is-paused')).toPass({ timeout: 30_000 });

  const returned = new Set<string>();
  const received = () =>
    [...printed.matchAll(/\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon: .*?\tid: (\d+)\n/gs)].map(
      ([, title, body, id]) => ({ id: id!, title: title!, body: body! }),
    );

  // dunst 1.9 can act only on the topmost notification, which is the oldest.
  async function click(id: string) {
    const history: { id: { data: number } }[] = JSON.parse(await control('history')).data[0];
    const gone = history.map((entry) => String(entry.id.data));
    if (gone.includes(id)) throw new Error('That notification has left the screen.');
    for (const shown of received().filter((each) => !gone.includes(each.id))) {
      await expect.poll(async () => Number(await control('count', 'displayed'))).toBeGreaterThan(0);
      if (shown.id === id) return void (await control('action', '0'));
      await control('close');
    }
  }

  return {
    async next(text = '') {
      const matches = (value: string) => (typeof text === 'string' ? value.includes(text) : text.test(value));
      const find = () =>
        received().find(({ id, title, body }) => !returned.has(id) && (matches(title) || matches(body)));
      await expect.poll(find, { message: `a notification with ${text}`, timeout: 120_000 }).toBeDefined();
      const { id, title, body } = find()!;
      returned.add(id);
      return { title, body, click: () => click(id) };
    },
    titles: () => received().map(({ title }) => title),
    displayed: async () => Number(await control('count', 'displayed')),
    async stop() {
      server.kill();
      await exited;
    },
  };
}
