import parseDuration from 'parse-duration';
import { z } from 'zod';
import { OUTCOMES } from './recipes.ts';

export const LOCAL_FORGE = 'local';
export const PRACTICE_BACKEND = 'practice';
export const GITHUB_URL = 'https://github.com';
export const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const;
export const ROLES = ['scanner'] as const;
export const CLI_KINDS = ['claude', 'codex', 'gemini', 'opencode', 'copilot'] as const;
export const GATEWAY_KINDS = ['openrouter', 'litellm', 'vllm', 'ollama', 'compatible'] as const;

/** Milliseconds, from text such as `2s` or `15m`. A bare number is refused because its unit would be a guess. */
function duration(
  least: string,
  most: string = '7d',
): z.ZodPipe<z.ZodString, z.ZodTransform<number, string>> {
  const expected = `Expected a duration with its unit, such as 30s or 5m, from ${least} to ${most}`;
  return z.string(expected).transform((text, context) => {
    const ms = /^(\s*\d+(\.\d+)?\s*[a-z]+)+\s*$/i.test(text) ? parseDuration(text) : null;
    if (ms !== null && ms >= parseDuration(least)! && ms <= parseDuration(most)!) return ms;
    context.addIssue(expected);
    return z.NEVER;
  });
}

/** YAML reads a key with nothing after it as null, which people mean as "none". */
function section<Schema extends z.ZodType>(schema: Schema, empty: unknown): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? empty, schema);
}

// It becomes a folder name.
const key = z.string().regex(/^\w[\w.-]*$/, 'A name holds only letters, digits, dots and dashes');
const envName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'Expected the name of an environment variable, not its value');
// YAML reads `verify: true` as a boolean, but `true` is a real command.
const word = z.preprocess(
  (value) => (typeof value === 'boolean' || typeof value === 'number' ? String(value) : value),
  z.string().min(1),
);
const hosts = z
  .array(
    z
      .string()
      .regex(
        /^(localhost|(\*\.)?[\w-]+(\.[\w-]+)+)(:[1-9]\d{0,4})?$/,
        'Expected a host such as api.example.com or 127.0.0.1:8080',
      ),
  )
  .default([]);

const webAddress = z
  .url({ protocol: /^https?$/, error: 'Expected an address that starts with http:// or https://' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Keep credentials out of the address');
const address = webAddress.transform((url) => url.replace(/(\/api\/v[13])?\/*$/, ''));
const tokenEnv = envName
  .optional()
  .describe('The environment variable that holds the access token. It outranks `auth`');

const forge = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('gitea').describe('Gitea or Forgejo'),
    url: address,
    token_env: tokenEnv,
    auth: z.literal('keychain').default('keychain'),
    poll: duration('1s').prefault('30s').describe('How often to look for changes'),
  }),
  z.strictObject({
    kind: z.literal('github').describe('GitHub or GitHub Enterprise'),
    url: address.prefault(GITHUB_URL),
    token_env: tokenEnv,
    auth: z.enum(['keychain', 'gh', 'app']).default('keychain').describe('Where the token comes from'),
    app_id: word.optional().describe("The GitHub App's id, for `auth: app`"),
    app_key_env: envName
      .optional()
      .describe("The variable that holds the App's private key, instead of the keychain"),
    client_id: word.optional().describe('Turns on signing in by a code in the browser'),
    poll: duration('1s').prefault('55s').describe('How often to look for changes'),
  }),
]);

const names = z.array(word);
const insidePath = z
  .string()
  .min(1)
  .refine(
    (path) => !/^([/\\]|[a-z]:)|(^|[/\\])\.(\.|git)([/\\]|$)/i.test(path),
    'Expected a path inside the repository',
  );

/** Which items Skep may work on. Labels match whole, in any case. */
const workRules = z.strictObject({
  trusted_authors: names.optional().describe('Trusted as well as people with write access'),
  required_labels: names.optional().describe('An issue needs one of these, if any are listed'),
  exempt_labels: names.optional().describe('An item with one of these is left alone'),
  hold_labels: names.optional().describe('More labels that hold an item'),
  agent_labels: names.optional().describe('The labels that an agent may ask for'),
});

const repo = z.strictObject({
  name: z
    .string()
    .trim()
    .regex(/^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/, 'Expected owner/name, such as acme/api'),
  forge: z.string().default(LOCAL_FORGE).describe('A key of `forges`, or `local`'),
  path: z.string().min(1).optional().describe('The folder of a repository on the local forge'),
  setup: word.nullish().describe('Prepares a fresh checkout, such as `npm ci`'),
  verify: word.nullish().describe('Must pass before a change is pushed'),
  workdir: insidePath.optional().describe('The sub-folder in which commands start; the agent is told of it'),
  copy: z
    .record(insidePath, z.string().min(1))
    .default({})
    .describe('Files to put in each workspace and never push: the path there, and the file on this computer'),
  merge: z.enum(MERGE_METHODS).optional().describe("By default, the repository's own method"),
  commit: section(
    z.strictObject({
      name: word.optional().describe('By default, your git identity'),
      email: word.optional(),
      sign_off: z.boolean().default(false).describe('Add a Signed-off-by line to each commit'),
      sign: z
        .boolean()
        .default(false)
        .describe('Sign each commit with your git signing key, outside the sandbox'),
    }),
    {},
  ),
  title_style: z.enum(['plain', 'conventional']).default('plain').describe('Of commits and pull requests'),
  pull_template: insidePath.optional().describe('The template that pull request descriptions follow'),
  coverage_badge: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('A badge from which to read test coverage'),
  work: section(workRules, {}).describe('Overrides the keys of the top-level `work` here'),
  backend: z.string().optional().describe('Overrides `agents` for this repository'),
  hosts: hosts.describe('More hosts that its commands may reach'),
  registries: z.boolean().default(true).describe('Let its commands reach the usual package registries'),
  schedules: section(z.record(key, duration('1m', '90d')), {}).describe(
    'Recipes to run, each with how often',
  ),
});

const backendAccess = {
  env: z.record(envName, word).default({}).describe('Variables to set'),
  pass_env: z.array(envName).default([]).describe('Variables to hand on from your environment'),
  hosts: hosts.describe('More hosts that the agent may reach'),
  read: z.array(z.string().min(1)).default([]).describe('More files and folders that the agent may read'),
};

const backend = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('command'), command: z.array(word).min(1), ...backendAccess }),
  ...CLI_KINDS.map((kind) =>
    z.strictObject({
      kind: z.literal(kind),
      command: z.array(word).min(1).default([kind]),
      gateway: z.string().optional().describe('A key of `gateways`, to use instead of a sign-in'),
      model: word.optional().describe('The model for roles that name none'),
      ...backendAccess,
    }),
  ),
]);

export const gatewaySchema = z.strictObject({
  kind: z.enum(GATEWAY_KINDS).default('compatible'),
  url: webAddress.optional().describe('By default, the usual address of its kind'),
  key_env: envName
    .optional()
    .describe('The environment variable that holds its key, instead of the keychain'),
});

const agent = z.strictObject({
  backend: z.string().optional(),
  model: word.optional(),
  effort: word
    .optional()
    .describe('How hard the model thinks, such as low or high, where the CLI has the choice'),
  about: z.string().max(200).optional().describe('What the role is for'),
  prompt: z
    .string()
    .trim()
    .min(1)
    .max(60_000)
    .optional()
    .describe("Replaces the role's own prompt. A role of yours needs one"),
});

const recipe = z.strictObject({
  title: z.string().trim().min(1).max(120).optional(),
  about: z.string().max(200).default(''),
  task: z.string().trim().min(1).max(60_000),
  outcome: z.enum(OUTCOMES).default('change').describe('A `report` pushes nothing'),
});

export const settingsSchema = z.strictObject({
  level: z.int().min(1).max(6).default(2).describe('How much Skep may do without being asked'),
  forges: section(z.record(key, forge), {}),
  repos: section(z.array(repo), []),
  work: section(workRules, {}),
  backends: section(z.record(key, backend), {}),
  gateways: section(z.record(key, gatewaySchema), {}),
  agents: section(z.record(key, section(agent, {})), {}).describe('`defaults`, or the name of a role'),
  recipes: section(z.record(key, recipe), {}),
  limits: section(
    z.strictObject({
      agents: z.int().min(1).max(64).default(2).describe('Runs at work at one time'),
      verify_retries: z
        .int()
        .min(0)
        .max(10)
        .default(2)
        .describe('Times a failed verify goes back to the agent'),
      command_time: duration('1s').prefault('30m').describe('How long a set-up or verify command may take'),
      quiet_time: duration('1s')
        .prefault('5m')
        .describe('How long an agent may be silent before it reads Stalled'),
    }),
    {},
  ),
  logs: section(
    z.strictObject({
      keep_days: z
        .int()
        .min(1)
        .max(3650)
        .default(30)
        .describe("How long an ended run's terminal log is kept"),
      keep_mb: z
        .int()
        .min(1)
        .default(2000)
        .describe('The most that all terminal logs may take; the oldest go first'),
    }),
    {},
  ),
  editor: z
    .array(word)
    .min(1)
    .optional()
    .describe('The command that opens a folder. By default, the first editor found'),
  confinement: z.enum(['on', 'off']).default('on').describe('`off` gives agents all of your own access'),
});

export type Settings = z.output<typeof settingsSchema>;
export type ForgeSettings = z.output<typeof forge>;
export type ForgeKind = ForgeSettings['kind'] | typeof LOCAL_FORGE;
export type MergeMethod = (typeof MERGE_METHODS)[number];
export type WorkSettings = z.output<typeof workRules>;
export type RepoSettings = z.output<typeof repo>;
export type BackendSettings = z.output<typeof backend>;
export type CliSettings = Exclude<BackendSettings, { kind: 'command' }>;
export type GatewaySettings = z.output<typeof gatewaySchema>;
export type AgentSettings = z.output<typeof agent>;
/** One of ROLES, or a role that the owner has added. */
export type Role = string;

/** What a CLI that needs no entry in `backends` runs with. */
export const BUILT_IN_BACKENDS: Record<string, BackendSettings> = Object.fromEntries(
  CLI_KINDS.map((kind) => [kind, backend.parse({ kind })]),
);
