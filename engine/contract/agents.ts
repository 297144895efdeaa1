import { z } from 'zod';
import type { BackendStatus } from './app.ts';
import { body, call, view } from './define.ts';
import type { Right } from './levels.ts';
import type { RunRow } from './runs.ts';
import type { BackendSettings } from './settings.ts';

/** The last three are about the role's backend: it needs a sign-in, is at its limit, or is not installed. */
export type AgentState =
  'needs-you' | 'working' | 'queued' | 'idle' | 'paused' | 'signed-out' | 'limit' | 'missing';

export type AgentRun = Pick<
  RunRow,
  'id' | 'repo' | 'item' | 'title' | 'state' | 'why' | 'createdAt' | 'endedAt' | 'pulse'
>;

/** Its model refused the backend, which starts nothing for now. */
export interface Hold {
  cause: 'limit' | 'signed-out';
  since: number;
  until: number | null;
}

export interface BackendRow extends BackendStatus {
  kind: BackendSettings['kind'];
  gateway: string | null;
  model: string | null;
  hold: Hold | null;
  /** Roles that name no backend use it. */
  isDefault: boolean;
  /** Some role or repository would start it. */
  inUse: boolean;
}

export interface AgentRow {
  /** The role's name. */
  id: string;
  about: string;
  builtIn: boolean;
  /** A built-in role whose prompt the owner has replaced. */
  promptEdited: boolean;
  state: AgentState;
  /** Its agents are interrupted, and its runs wait. */
  paused: boolean;
  /** What it may do unasked at Skep's own level. */
  right: Right | null;
  /** The level that would let it work unasked, if none that is in use does. */
  opensAt: number | null;
  /** Null for the supervisor, which is code. */
  backend: { id: string; label: string } | null;
  /** Repositories that name another backend. */
  reposWithOwnBackend: number;
  model: string | null;
  effort: string | null;
  schedule: string;
  /** What it is doing, or why it does nothing, in plain words. */
  now: string;
  /** Every run that has started, those that need the owner first. */
  runs: AgentRun[];
  queued: number;
  actedAt: number | null;
  /** The issues that its live runs hold: the first of them, and how many there are. */
  claims: string[];
  claimCount: number;
  lastRun: AgentRun | null;
}

/** What is written for one role. Null follows the defaults. */
export interface RoleSettings {
  backend: string | null;
  model: string | null;
  effort: string | null;
  /** The backends that take over, in order, at a usage limit. */
  fallback: string[] | null;
  about: string | null;
  prompt: string;
  /** Null for a role of the owner's. */
  defaultPrompt: string | null;
}

/** For what the window names. It starts with a letter, or YAML could read it as a number. */
export const newName = z
  .string()
  .trim()
  .regex(/^[a-z][\w.-]{0,39}$/i, 'A name starts with a letter and holds up to 40 letters, digits and dashes');

const role = z.string();
const backend = z.string();
const choice = z.string().trim().min(1).max(200).nullish();
const prompt = body.trim().min(1, 'A role needs a prompt');
const fallback = z.array(backend).max(20).nullish();
const choices = { backend: choice, model: choice, effort: choice, about: choice, fallback };

export const agentCalls = {
  'agents.list': call<AgentRow[]>()('List the roles and what each is doing', {}),
  'agents.pause': call()("Interrupt and hold a role's runs, or release them", { role, paused: z.boolean() }),
  'agents.settings': call<RoleSettings>()("Read a role's settings, its prompt and its default prompt", {
    role,
  }),
  'agents.save': call()("Change a role's settings; null removes one", {
    role,
    ...choices,
    prompt: prompt.optional(),
  }),
  'agents.resetPrompt': call()('Give a built-in role its own prompt again', { role }),
  'agents.add': call()('Add a role', { role: newName, ...choices, prompt }),
  'agents.remove': call()('Remove a role that you added', { role }),

  'backends.list': call<BackendRow[]>()('Find the agent CLIs', {
    versions: z.boolean().default(true).describe('Also start each one to ask for its version'),
  }),
  'backends.signIn': call<{ terminal: string }>()("Start a CLI's own sign-in, in a terminal", { backend }),
  'backends.endSignIn': call()('End a sign-in that is still running', { terminal: z.string() }),
  'backends.useApiKey': call()('Let a CLI use the API key in your environment', { backend }),
  'backends.makeDefault': call()('Use a backend for every role that names none', { backend }),
  'backends.configure': call()("Choose a CLI's gateway and model; null removes either", {
    backend,
    gateway: choice,
    model: choice,
  }),
  'backends.tryAgain': call()('Let a backend start again after its model refused it', { backend }),
};

export const agentViews = {
  agents: view<AgentRow, null>()({}),
  /** It has no rows until the CLIs have been looked for. */
  backends: view<BackendRow, null>()({}),
};
