import { z } from 'zod';
import { auditSettings } from './audit-settings.ts';
import { decideSettings } from './decide-settings.ts';
import { MODES, SURVEY_ROLES } from './levels.ts';
import { approvalRules, reviewSettings, sentinelSettings, trainSettings } from './merge-settings.ts';
import { notificationSettings, pushSettings, soundSettings } from './notice-settings.ts';
import { OUTCOMES } from './recipes.ts';
import { duration, envName, key, names, section, timeRange, webAddress, word } from './setting-parts.ts';

export const LOCAL_FORGE = 'local';
export const PRACTICE_BACKEND = 'practice';
export const GITHUB_URL = 'https://github.com';
export const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const;
export const CLI_KINDS = ['claude', 'codex', 'gemini', 'opencode', 'copilot'] as const;
export const GATEWAY_KINDS = ['openrouter', 'litellm', 'vllm', 'ollama', 'compatible'] as const;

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

const level = z.int().min(1).max(6);

/** Such as `50`, `$50` or `20M`. Only the word `off` means no limit, so that a slip of the pen lifts none. */
function amount(example: string): z.ZodType<number | null> {
  return z.unknown().transform((value, context) => {
    if (value === 'off') return null;
    const [, digits, unit = ''] =
      /^\$?((?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?) ?([kmb])?$/i.exec(String(value)) ?? [];
    const number =
      Number(digits?.replace(/[,_]/g, '')) * 1000 ** ['', 'k', 'm', 'b'].indexOf(unit.toLowerCase());
    if (number > 0) return number;
    context.addIssue(`Expected an amount above 0, such as ${example}, or off`);
    return z.NEVER;
  });
}
const tokens = amount('20M').meta({ editor: 'amount' });
const dollars = amount('50').meta({ editor: 'amount' });

const pace = z.union(
  [z.literal('continuous').transform(() => 0), z.literal('off').transform(() => null), duration('1s', '90d')],
  'Expected a duration such as 15m or 1d, continuous, or off',
);
/** One pace for every mode, or one for each mode that is named. */
const cadence = z.preprocess(
  (value) => (typeof value === 'object' ? value : Object.fromEntries(MODES.map((mode) => [mode, value]))),
  z.partialRecord(z.enum(MODES), pace),
);

const perMillion = z.number().min(0);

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
  level: level.optional().describe("Pins it to a level, whatever Skep's own is"),
  surveys: section(z.array(z.enum(SURVEY_ROLES)), []).describe(
    'The roles that look it over on their cadence',
  ),
  open_pulls: z.int().min(1).optional().describe('Overrides `limits.open_pulls`'),
  budget: section(
    z.strictObject({ tokens: tokens.prefault('off'), dollars: dollars.prefault('off') }),
    {},
  ).describe('For one period'),
  review: section(reviewSettings, {}).describe('Overrides the keys of the top-level `review` here'),
  sentinel: section(sentinelSettings, {}).describe('Overrides the keys of the top-level `sentinel` here'),
  train: section(trainSettings, {}).describe('Overrides the keys of the top-level `train` here'),
  e2e: word
    .optional()
    .describe('Runs on the base branch after Skep has merged into it. You are told if it fails'),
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
  fallback: z
    .array(z.string())
    .optional()
    .describe('Backends that take over, in order, when its own is at a limit'),
  cadence: cadence
    .optional()
    .describe('Time between its starts: one value, or one each for idle, quiet, busy and surge'),
  survey_cadence: cadence
    .optional()
    .describe("The same for scanner's surveys, since its `cadence` paces its fixes"),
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
  level: level.default(2).describe('How much Skep may do without being asked'),
  forges: section(z.record(key, forge), {}),
  repos: section(z.array(repo), []),
  work: section(workRules, {}),
  review: section(reviewSettings, {}),
  sentinel: section(sentinelSettings, {}),
  train: section(trainSettings, {}),
  approvals: section(approvalRules, []).describe('What Skep may do only after your yes'),
  decide: section(decideSettings, {}),
  backends: section(z.record(key, backend), {}),
  gateways: section(z.record(key, gatewaySchema), {}),
  agents: section(z.record(key, section(agent, {})), {}).describe('`defaults`, or the name of a role'),
  recipes: section(z.record(key, recipe), {}),
  limits: section(
    z.strictObject({
      agents: z.int().min(1).max(64).default(2).describe('Runs at work at one time'),
      verifies: z.int().min(1).max(64).default(2).describe('Verify commands at one time'),
      reviews: z.int().min(1).max(64).default(1).describe('Reviewers at one time, among the agents'),
      open_pulls: z
        .int()
        .min(1)
        .default(5)
        .describe("Skep's open pull requests in a repository, above which it starts no more unasked"),
      own_issues: z
        .int()
        .min(0)
        .default(5)
        .describe('Issues a day that agents may file unasked, and that level 6 accepts'),
      claim_time: duration('1s', '90d')
        .prefault('3d')
        .describe('How long an unattended run may wait for you'),
      load: z
        .number()
        .positive()
        .default(4)
        .describe('The load for each core above which no second unattended run starts'),
      free_memory_mb: z.int().min(0).default(500).describe('No run starts with less memory free'),
      free_disk_mb: z.int().min(0).default(1000).describe('No run starts with less disk free'),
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
  governor: section(
    z.strictObject({
      scaling: z
        .enum(['linear', 'sqrt', 'none'])
        .default('linear')
        .describe('How the thresholds grow with the number of repositories'),
      thresholds: z
        .strictObject({ quiet: z.int().min(0), busy: z.int(), surge: z.int() })
        .refine(
          ({ quiet, busy, surge }) => quiet < busy && busy < surge,
          'Expected quiet below busy, and busy below surge',
        )
        .optional()
        .describe('Actionable items above which each mode begins. These are not scaled'),
      route_to_best_model: z
        .boolean()
        .default(false)
        .describe('Give unattended work to the best-ranked model'),
      stage_labels: z
        .boolean()
        .default(false)
        .describe("Show Skep's claims and stages as labels on the forge"),
      attribution: z.boolean().default(true).describe('End each pull request with its role, agent and model'),
    }),
    {},
  ),
  budget: section(
    z.strictObject({
      period: z.enum(['day', 'week', 'month']).default('week').describe('By the calendar, in UTC'),
      tokens: tokens.prefault('150M').describe('For one period, cached tokens included'),
      dollars: dollars.prefault(50).describe('For one period, at list prices'),
      warn_at: z.int().min(1).max(100).default(80).describe('The percentage at which you are told'),
      subscription_share: z
        .int()
        .min(1)
        .max(100)
        .default(70)
        .describe("The percentage of a subscription's allowance at which unattended work stops"),
      run: section(
        z.strictObject({
          tokens: tokens.prefault('25M').describe('For one run'),
          dollars: dollars.prefault(10).describe('For one run'),
          time: duration('1s').prefault('1h').describe("How long one run's agent may work"),
        }),
        {},
      ),
    }),
    {},
  ),
  prices: section(
    z.record(
      z.string().min(1),
      z.strictObject({
        input: perMillion,
        output: perMillion,
        cache_read: perMillion.optional(),
        cache_write: perMillion.optional(),
      }),
    ),
    {},
  ).describe('Dollars for a million tokens, by model. They outrank the built-in list'),
  laptop: section(
    z.strictObject({
      keep_awake: z
        .boolean()
        .default(true)
        .describe('Keep the computer from sleeping while agents work on mains power'),
      least_battery: z
        .int()
        .min(0)
        .max(100)
        .default(30)
        .describe('The percentage below which nothing starts unasked'),
      quiet_hours: timeRange.optional().describe('When nothing starts unasked, such as 22:00-07:00'),
      start_at_login: z.boolean().default(false).describe('Start Skep in the tray when you log in'),
    }),
    {},
  ),
  notifications: section(notificationSettings, {}),
  sound: section(soundSettings, {}),
  push: section(pushSettings, {}),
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
  audit: section(auditSettings, {}),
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
/** A key of ROLE_DATA, or a role that the owner has added. */
export type Role = string;

/** What a CLI that needs no entry in `backends` runs with. */
export const BUILT_IN_BACKENDS: Record<string, BackendSettings> = Object.fromEntries(
  CLI_KINDS.map((kind) => [kind, backend.parse({ kind })]),
);
