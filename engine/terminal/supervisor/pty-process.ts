import { spawn, type IPty } from 'node-pty';
import { maskSecrets } from '../../config/mask.ts';
import { SkepError } from '../../contract/errors.ts';
import { listProcesses, startTimeOf } from '../process-table.ts';
import { signal } from '../process-tree.ts';
import type { Exit, Glance } from '../processes.ts';
import type { Recording } from '../protocol.ts';
import { endCommand, type Command } from './command.ts';
import { plainTail } from './replay.ts';
import type { Occupant, Terminal } from './terminal.ts';

const TAIL_CHARACTERS = 64 * 1024;
/** node-pty drops what is still unread 200 ms after the exit, so a paused pty must notice the exit sooner. */
const EXIT_WATCH_MS = 25;

/** One process in a terminal's pty, from its start until all that it started is gone. */
export class PtyProcess implements Occupant {
  readonly pid: number;
  readonly startTime: Promise<string | null>;
  readonly exited: Promise<Exit>;
  readonly #command: Command;
  readonly #pty: IPty;
  readonly #terminal: Terminal;
  readonly #secrets: string[];
  #recent = '';
  #printedAt: number | null = null;
  #hasExited = false;
  #ending: Promise<void> | undefined;
  #exitWatch: NodeJS.Timeout | undefined;

  constructor(command: Command, terminal: Terminal, recording: Recording) {
    if (terminal.isLive)
      throw new SkepError('refused', 'This terminal already has a process. Stop it first.');
    const { file, args, cwd, env } = command;
    this.#command = command;
    this.#terminal = terminal;
    this.#secrets = recording.secrets;
    this.#pty = spawn(file, args, { cwd, env, name: 'xterm-256color', ...terminal.size });
    this.pid = this.#pty.pid;
    this.startTime = startTimeOf(this.pid);
    terminal.begin(this, recording);
    this.#pty.onData((data) => {
      this.#printedAt = Date.now();
      this.#recent += data;
      if (this.#recent.length > 2 * TAIL_CHARACTERS) this.#recent = this.#recent.slice(-TAIL_CHARACTERS);
      terminal.print(data);
    });
    this.exited = new Promise<number>((resolve) => {
      this.#pty.onExit((exit) => resolve(exit.signal ? 128 + exit.signal : exit.exitCode));
    }).then((code) => this.#finish(code, terminal));
  }

  write(data: string): void {
    if (!this.#hasExited) this.#pty.write(data);
  }

  async look(): Promise<Glance> {
    const { title, text } = await this.#terminal.look();
    return { title: this.#masked(title), text: this.#masked(text), printedAt: this.#printedAt };
  }

  resize(cols: number, rows: number): void {
    try {
      if (!this.#hasExited) this.#pty.resize(cols, rows);
    } catch {
      // The pty closes a moment before the exit is reported.
      return;
    }
    if (this.#command.isInBubblewrap) void this.#forwardResize();
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === (this.#exitWatch !== undefined)) return;
    if (!isPaused) {
      clearInterval(this.#exitWatch);
      this.#exitWatch = undefined;
      this.#pty.resume();
    } else if (!this.#hasExited && signal(this.pid, 0)) {
      this.#pty.pause();
      this.#exitWatch = setInterval(() => signal(this.pid, 0) || this.setPaused(false), EXIT_WATCH_MS);
    }
  }

  kill(): Promise<Exit> {
    this.#ending ??= endCommand(this.#command, this.pid, this.#hasExited);
    return this.exited;
  }

  #masked(text: string): string {
    return maskSecrets(text, this.#secrets);
  }

  /** The kernel signals the pty's own session, which the sandbox has left. */
  async #forwardResize(): Promise<void> {
    for (const row of await listProcesses()) {
      if (row.parent === this.pid) signal(-row.group, 'SIGWINCH');
    }
  }

  async #finish(code: number, terminal: Terminal): Promise<Exit> {
    this.#hasExited = true;
    this.setPaused(false);
    await (this.#ending ??= endCommand(this.#command, this.pid, true));
    this.#command.release();
    const tail = this.#masked(await plainTail(this.#masked(this.#recent), terminal.size));
    await terminal.end();
    return { code, tail };
  }
}
