import type { Reply } from '../contract/errors.ts';
import type { TerminalEvent } from '../contract/terminal.ts';
import type { SandboxStatus } from '../sandbox/confinement.ts';
import type { Exit, Glance, ProcessIdentity, Processes, ProcessSpec } from './processes.ts';

export type ExecResult = Awaited<ReturnType<Processes['exec']>>;

/** The supervisor's one argument, as JSON. */
export interface SupervisorSetup {
  skepHome: string;
  logs: string;
  /** Skep's own program files, which every confined process may read. */
  readable: string[];
  /** Starts the tag of every process under this supervisor. */
  tag: string;
}

/** The owner's PATH, proxy and folder variables, which decide how the sandbox is built. */
export type Surroundings = Record<string, string>;

/** How one process's output is stored. */
export interface Recording {
  marker: string;
  secrets: string[];
  /** At this size the log begins a new part, and drops all but the last. */
  partBytes: number;
}

/** The engine numbers processes and views, so that it can route an event that overtakes a reply. */
export interface SupervisorCalls {
  ping(): void;
  sandboxStatus(around: Surroundings): Promise<SandboxStatus>;
  spawn(
    id: number,
    terminal: string,
    spec: ProcessSpec,
    around: Surroundings,
    recording: Recording,
  ): Promise<Reply<ProcessIdentity>>;
  exec(id: number, spec: ProcessSpec, timeoutMs: number, around: Surroundings): Promise<Reply<ExecResult>>;
  write(id: number, data: string): void;
  /** Null once the process is gone. */
  look(id: number): Promise<Glance | null>;
  setRepoHosts(id: number, hosts: string[]): void;
  kill(id: number): void;
  announce(terminal: string, text: string): void;
  attach(view: number, terminal: string): void;
  type(view: number, data: string): void;
  resize(view: number, cols: number, rows: number, claims: boolean): void;
  acknowledge(view: number, characters: number): void;
  detach(view: number): void;
  endAll(): Promise<void>;
}

export interface EngineEvents {
  exited(id: number, exit: Exit): void;
  refused(id: number, host: string): void;
  show(view: number, event: TerminalEvent): void;
}
