import type { BackendStatus } from '../contract/app.ts';
import type { Confinement } from '../sandbox/confinement.ts';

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
  /** Skep's server for agents: `/mcp`, and `/hook` for JSON posts. The bearer token is in SKEP_RUN_TOKEN. */
  serverUrl: string;
}

/** What to start, and what it needs beyond the workspace, the base environment and Skep's server. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
  access: Confinement;
}

export type AgentSignal =
  | { type: 'working'; inBackground?: true }
  /** It waits for the owner in the terminal, for the reason given in plain words. */
  | { type: 'waiting'; reason: string }
  | { type: 'turn-ended'; message: string | null };

export interface Backend {
  label: string;
  status(): Promise<BackendStatus>;
  /** Throws a SkepError that names the remedy when the CLI is missing or signed out. */
  launch(turn: Turn): Promise<Launch>;
  /** Present on a CLI that stays open after its turn and says so by hook. Otherwise exit 0 ends the turn. */
  readHook?(payload: unknown): AgentSignal | null;
  /** The CLI's own sign-in, into the home that Skep keeps for it. The result is a whole process, bar PATH. */
  signIn?(): Promise<Omit<Launch, 'access'> & { cwd: string; access: Confinement | null }>;
}
