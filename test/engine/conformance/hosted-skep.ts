import { onTestFinished } from 'vitest';
import { startEngine } from '../../../engine/engine.ts';
import type { Engine } from '../../../engine/host.ts';
import { watch } from '../../support/processes.ts';
import { Skep, until } from '../../support/skep.ts';

/** The engine in the test's own process, as the app hosts it, so that the test can press keys in a terminal. */
export class HostedSkep extends Skep {
  /** How far the engine's clock is ahead of the real one. */
  aheadMs = 0;
  #engine: Engine | null = null;

  override async start() {
    const notify = ({ title, body }: { title: string; body: string }) =>
      void (this.output += `${title}. ${body.replace('\n', '. ')}\n`);
    const now = () => Date.now() + this.aheadMs;
    this.#engine = await startEngine({ homeRoot: this.home, env: this.env, now, notify });
    onTestFinished(async () => void (await this.quit()));
    return this;
  }

  override async quit() {
    await this.#engine?.close();
    return 0;
  }

  /** Moves the clock a minute at a time, since the engine takes a longer jump for sleep. */
  async passAwake(ms: number) {
    for (let left = ms; left > 0; left -= 60_000) {
      this.aheadMs += Math.min(left, 60_000);
      await this.call('governor.status', {});
    }
  }

  /** Returns the function that waits for the run's terminal to show something, and then presses keys. */
  keyboard(run: string) {
    const view = watch({ attach: (id, listener) => this.#engine!.attachTerminal(id, listener) }, run);
    return async (shown: RegExp, keys: string) => {
      await until(String(shown), async () =>
        shown.test((await view.text()).split('\n').slice(-view.xterm.rows).join('\n')),
      );
      view.link.write(keys);
    };
  }
}
