import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { stringify } from 'yaml';
import { startEngine } from '../../engine/engine.ts';
import type { GitHub } from './github/index.ts';

/** A clock that moves only when told to, and then only while every poller is asleep. */
export class VirtualClock {
  time = Date.UTC(2026, 0, 1);
  readonly now = () => this.time;
  readonly #sleepers = new Set<{ at: number; wake(): void }>();

  readonly sleep = (ms: number, signal: AbortSignal) =>
    new Promise<void>((resolve) => {
      const sleeper = { at: this.time + ms, wake: () => void (this.#sleepers.delete(sleeper) && resolve()) };
      this.#sleepers.add(sleeper);
      signal.addEventListener('abort', sleeper.wake);
    });

  /** Passes this much time, or less if `done` comes true first. */
  async run(ms: number, pollers: number, done: () => boolean | Promise<boolean> = () => false) {
    const end = this.time + ms;
    for (;;) {
      do await delay(1);
      while (this.#sleepers.size < pollers);
      if (await done()) return;
      const next = [...this.#sleepers].reduce((first, other) => (other.at < first.at ? other : first));
      this.time = Math.max(this.time, Math.min(next.at, end));
      if (next.at > end) return;
      for (const sleeper of [...this.#sleepers]) if (sleeper.at <= this.time) sleeper.wake();
    }
  }
}

/** A real engine in this process, watching these repositories of the stand-in by that clock. */
export function engineOn(
  github: GitHub,
  repos: { name: string }[],
  { now, sleep }: VirtualClock,
  homeRoot: string,
) {
  const settings = {
    forges: { hub: { kind: 'github', url: github.url, token_env: 'HUB_TOKEN' } },
    repos: repos.map(({ name }) => ({ name, forge: 'hub' })),
  };
  writeFileSync(join(homeRoot, 'skep.yaml'), stringify(settings));
  const env = { PATH: process.env.PATH, TERM: 'xterm', HUB_TOKEN: github.token };
  return startEngine({ homeRoot, env, now, sleep, notify() {} });
}
