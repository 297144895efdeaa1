import type { BackendStatus } from '../contract/app.ts';
import type { Ask, PlanStep, Tokens } from '../contract/conversation.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import type { Glance } from '../terminal/processes.ts';

/** One turn of one run, as a backend needs to know it. */
export interface Turn {
  workspace: string;
  /** The run's own folder, which the agent can read. It lasts across turns and restarts. */
  runFolder: string;
  /** Holds the whole task, followed by whatever Skep or the owner has added since. */
  promptFile: string;
  /** Only what was added for this turn, for a CLI that remembers its conversation. Null on the first turn. */
  followUp: string | null;
  /** A UUID that is the same for every turn of the run. */
  sessionId: string;
  model: string | null;
  /** In the CLI's own word, such as `low` or `high`. */
  effort: string | null;
  /** Skep's server for agents: `/mcp`, and `/hook/<channel>` for JSON posts. The bearer token is in SKEP_RUN_TOKEN. */
  serverUrl: string;
  /** For a CLI that cannot send a header: the server also takes it as `?token=`. */
  token: string;
}

/** One request to a model. `input` leaves out both kinds of cached tokens, and `output` includes reasoning. */
export interface Usage extends Tokens {
  /** The same for every report of one request, across turns and restarts, so that it counts once. */
  key: string;
  model: string;
}

/** One of a subscription's allowances, such as five hours or a week. */
export interface UsageWindow {
  name: string;
  usedPercent: number;
  resetsAt: number | null;
}

export type Failure = 'limit' | 'signed-out' | 'other';

/** All of it comes from inside the sandbox, so it informs and never authorises. */
export type AgentSignal =
  /** The first of these says that the prompt has arrived. It also ends a tool call, and withdraws an open ask. */
  | { type: 'working'; inBackground?: true }
  /** A tool call begins. `detail` is its command or file. */
  | { type: 'tool'; name: string; detail: string }
  /** What a shell command printed, in which Skep looks for a test runner's summary. */
  | { type: 'printed'; text: string }
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'usage'; usage: Usage }
  | { type: 'windows'; windows: UsageWindow[] }
  /**
   * `reply` takes one of the ask's options, or free text for a question. A question without it is answered by
   * resuming the conversation. A permission that cannot be answered from outside is `waiting` instead.
   */
  | { type: 'asks'; ask: Ask; reply?: (answer: string) => void }
  /** It waits for the owner in the terminal, for the reason given in plain words: a dialog, or an interrupt. */
  | { type: 'waiting'; reason: string }
  /** The model refused the request. Skep closes the CLI, so send this at the first sure sign, before its retries. */
  | { type: 'failed'; cause: Failure; resetsAt?: number }
  /** Nothing is left running, sub-agents included. */
  | { type: 'turn-ended'; message: string | null };

export interface SessionLink {
  emit(signal: AgentSignal): void;
  /** The terminal's title and screen: a cross-check and a last resort. */
  look(): Promise<Glance>;
}

/** Follows one process of a CLI. Skep sends it no keys: every message arrives as the prompt of a resumed conversation. */
export interface Session {
  /** A post to `/hook/<channel>`. The result is the reply, as JSON unless it is a Response, and may wait for the owner; `gone` aborts if the CLI hangs up. */
  receive(channel: string, payload: unknown, gone: AbortSignal): unknown;
  /** Called every second or two, never twice at once, for what no hook tells. */
  check(): Promise<void>;
  /** Called when the turn is over, before the CLI is closed. It may wait a moment for usage that is still to come. */
  settle?(): Promise<void>;
  /** Called once the process is gone, however it ended, to report the last usage and tidy up. */
  finish?(): Promise<void>;
}

/** What to start, and what it needs beyond the workspace, the base environment and Skep's server. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
  access: Confinement;
  /** Present on a CLI that stays open after its turn. Otherwise exit 0 ends the turn. Called before the process starts. */
  follow?: (link: SessionLink) => Session;
}

export interface Backend {
  label: string;
  /** The repository's guidance files that the CLI reads by itself, and that the prompt therefore leaves out. */
  readsItself: string[];
  /** Asking a CLI for its version takes up to seconds, so that can be left out. */
  status(options?: { version?: boolean }): Promise<BackendStatus>;
  /** Throws a SkepError that names the remedy when the CLI is missing or signed out. */
  launch(turn: Turn): Promise<Launch>;
  /** The CLI's own sign-in, into the home that Skep keeps for it. The result is a whole process, bar PATH. */
  signIn?(): Promise<Pick<Launch, 'argv' | 'env'> & { cwd: string; access: Confinement | null }>;
}
