import type { Installation } from '../config/installation.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import type { Gateway } from './access.ts';
import type { Launch, Turn } from './backend.ts';

/** One configured copy of a CLI. */
export interface CliSetup {
  label: string;
  installation: Installation;
  ownerEnv: NodeJS.ProcessEnv;
  /** The backend's `env` and `pass_env`. */
  configured: Record<string, string>;
  /** Holds the sign-in that all of its runs share, since its token rotates. */
  signInFolder: string;
  /** The CLI's home when it runs outside a run. No run can reach it. */
  ownHome: string;
  /** The gateway that the backend's settings name. It outranks every other way of paying. */
  gateway: Gateway | null;
}

export interface Payment {
  /** Completes "Claude Code, using …". */
  description: string;
  /** The configured variables, with what this way of paying adds and without what would override it. */
  env: Record<string, string>;
  hosts: string[];
  /** The run may then write to the sign-in folder. */
  isSignIn: boolean;
}

export interface CliStart extends Required<Pick<Launch, 'follow'>> {
  args: string[];
  env: Record<string, string>;
  access?: Partial<Pick<Confinement, 'read' | 'write' | 'protect' | 'needlessHosts'>>;
}

/** What is particular to one agent CLI. `createCliBackend` does the rest. */
export interface Cli {
  name: string;
  installCommand: string;
  /** Where owners usually keep this CLI's API key. It is used only once they name it. */
  keyVariable: string;
  readsItself: string[];
  /** What the CLI takes as its effort, lowest first. */
  efforts: string[];
  /** Added to the base environment for `--version` and the sign-in. */
  ownEnvironment(setup: CliSetup): Record<string, string>;
  /** `script` is a file of Skep's resources, which runs with `args` in place of the CLI. */
  signIn: { args: string[]; hosts: string[]; script?: string };
  /** It unpacks its own program on first use. `--version` then does that before a run, which can only read the result. */
  unpacksItself?: true;
  /** Null means signed out. A SkepError means that it cannot be used as it is set up, and says why. */
  pay(setup: CliSetup): Promise<Payment | null>;
  /**
   * `folder` exists and is the run's own, for the CLI's settings and conversation. The run can write in it.
   * `ask` gives what the program prints for some arguments, in its own home, or nothing. Each answer is remembered.
   */
  start(
    setup: CliSetup,
    turn: Turn,
    folder: string,
    payment: Payment,
    ask: (args: string[]) => Promise<string>,
  ): Promise<CliStart>;
}
