import type { TerminalEvent, TerminalLink } from '../contract/terminal.ts';
import type { Confinement, SandboxStatus } from '../sandbox/confinement.ts';

export interface ProcessSpec {
  /** The program is looked up on `env.PATH`. */
  argv: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  /** Null runs it with the owner's own access. */
  confinement: Confinement | null;
  /** Put in the environment of the process, so that children which detach can still be found. Not a secret. */
  marker: string;
  /** Masked in the log and the tail, besides Skep's known secrets and those that `env` names as such. */
  secrets?: string[];
}

/** Enough to end a process after a restart without harming one that has since been given its id. */
export interface ProcessIdentity {
  marker: string;
  pid: number | null;
  startTime: string | null;
}

export interface Exit {
  /** 128 plus the signal's number when it was killed. */
  code: number;
  /** The last lines that this process printed, as plain text with secrets masked. */
  tail: string;
}

/** What a terminal shows now. */
export interface Glance {
  title: string;
  /** The visible rows, as plain text. */
  text: string;
  /** When its process last printed anything. */
  printedAt: number | null;
}

export interface TerminalProcess {
  identity: ProcessIdentity;
  /** Settles once the process and everything that it started are gone. Never rejects. */
  exited: Promise<Exit>;
  write(data: string): void;
  /** Leaves out what was there before this process. Never rejects: after the exit it repeats its last answer. */
  look(): Promise<Glance>;
  /** Replaces its confinement's `repoHosts`, from its next connection on. */
  setRepoHosts(hosts: string[]): void;
  /** Ends the whole tree, and settles with `exited`. */
  kill(): Promise<Exit>;
  /** When the owner last pressed a key here, not counting a terminal's automatic replies. */
  lastTypedAt(): number | null;
}

/** Every process that an agent wrote or steers is started here. */
export interface Processes {
  sandboxStatus(): Promise<SandboxStatus>;
  /** Runs in the pty of the named terminal, after whatever ran there before. One process at a time. */
  spawn(terminal: string, spec: ProcessSpec, onRefused?: (host: string) => void): Promise<TerminalProcess>;
  /** Runs with no terminal. It is killed when it outlasts `timeoutMs` or the signal aborts. */
  exec(
    spec: ProcessSpec,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<{ code: number; stdout: string; stderr: string }>;
  /** Shows one line from Skep itself between processes. Control characters in it are dropped. */
  announce(terminal: string, text: string): void;
  /** Also works before the first process, and after the last one or a restart, from the log. */
  attach(terminal: string, listener: (event: TerminalEvent) => void): TerminalLink;
  /** Ends what an earlier engine left running. */
  endLeftovers(identities: ProcessIdentity[]): Promise<void>;
  /** Ends every process. */
  close(): Promise<void>;
}
