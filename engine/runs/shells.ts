import type { TerminalProcess } from '../terminal/processes.ts';

/** The owner's shells in workspaces, one for each run at most. */
export class Shells {
  readonly #open = new Map<string, Promise<TerminalProcess>>();

  async open(runId: string, start: () => Promise<TerminalProcess>): Promise<void> {
    if (!this.#open.has(runId)) {
      const shell = start();
      const forget = (): void => void this.#open.delete(runId);
      this.#open.set(runId, shell);
      shell.then(({ exited }) => exited).then(forget, forget);
    }
    await this.#open.get(runId);
  }

  async close(runId: string): Promise<void> {
    const shell = await this.#open.get(runId)?.catch(() => null);
    await shell?.kill();
  }
}
