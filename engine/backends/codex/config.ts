import { attempt } from 'es-toolkit';
import { stringify } from 'smol-toml';
import { z } from 'zod';
import type { Turn } from '../backend.ts';
import type { Payment } from '../cli.ts';
import { HOOK_CHANNEL, HOOK_EVENTS } from './hooks.ts';
import { API_KEY, BASE_URL } from './payment.ts';

/** Runs cannot reach a keychain. */
export const SIGN_IN_AS_FILE = 'cli_auth_credentials_store="file"';

/** What would call other hosts, act through the owner's connected accounts, or start turns of its own. */
const FEATURES_OFF = [
  'apps',
  'browser_use',
  'computer_use',
  'daemon_updates',
  'goals',
  'image_generation',
  'plugins',
  'remote_plugin',
  'skill_mcp_dependency_install',
  'tool_suggest',
  // It would stand in for the environment that Skep hands over, and writes the run's secrets to a file.
  'shell_snapshot',
];

const catalog = z.object({
  models: z.array(z.object({ slug: z.string(), upgrade: z.object({ model: z.string() }).nullish() })),
});

/** Each model's successor, from the output of `codex debug models`. Codex offers it in a dialog until told not to. */
export function successorsIn(output: string): Record<string, string> {
  const models = catalog.safeParse(attempt(() => JSON.parse(output) as unknown)[1]).data?.models ?? [];
  return Object.fromEntries(models.flatMap(({ slug, upgrade }) => (upgrade ? [[slug, upgrade.model]] : [])));
}

function provider({ env, isSignIn }: Payment): object {
  if (isSignIn) return {};
  const skep = {
    // Codex uses OpenAI's own extensions to the protocol with a provider of that name.
    name: URL.parse(env[BASE_URL]!)?.hostname === 'api.openai.com' ? 'OpenAI' : 'Gateway',
    base_url: env[BASE_URL],
    wire_api: 'responses',
    ...(env[API_KEY] && { env_key: API_KEY }),
  };
  return { model_provider: 'skep', model_providers: { skep } };
}

/** The run's `config.toml`, as if every first-run dialog had been answered. */
export function configFile(turn: Turn, payment: Payment, successors: Record<string, string>): string {
  const hooks = [{ hooks: [{ type: 'command', command: `skep-hook ${HOOK_CHANNEL}` }] }];
  return stringify({
    ...provider(payment),
    check_for_update_on_startup: false,
    // Marking it untrusted would bring up a dialog too. Codex takes no provider or address from a repository.
    projects: { [turn.workspace]: { trust_level: 'trusted' } },
    hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, hooks])),
    notice: {
      hide_full_access_warning: true,
      hide_rate_limit_model_nudge: true,
      model_migrations: successors,
    },
    tui: { show_tooltips: false, auto_recap: false },
    shell_environment_policy: { ignore_default_excludes: true, exclude: [API_KEY] },
  });
}

/** What a repository's own `.codex/config.toml` must not change. Only the command line outranks that file. */
export function settingFlags(turn: Turn): string[] {
  const pinned = {
    'features.hooks': true,
    ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
    'analytics.enabled': false,
    'feedback.enabled': false,
    // A login shell would replace the run's PATH with the system's.
    allow_login_shell: false,
    'tools.update_plan.enabled': true,
    // Its answer could only be typed. Agents have `ask_owner`.
    'tools.experimental_request_user_input.enabled': false,
    'mcp_servers.skep.url': `${turn.serverUrl}/mcp`,
    'mcp_servers.skep.bearer_token_env_var': 'SKEP_RUN_TOKEN',
    'mcp_servers.skep.default_tools_approval_mode': 'approve',
    'mcp_servers.skep.enabled': true,
    'mcp_servers.skep.required': true,
    ...(turn.effort && { model_reasoning_effort: turn.effort }),
  };
  const settings = Object.entries(pinned).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return [
    // The shared background server would outlive the terminal.
    '--no-daemon',
    '--no-alt-screen',
    '--dangerously-bypass-hook-trust',
    '--sandbox=danger-full-access',
    '--ask-for-approval=never',
    ...(turn.model ? [`--model=${turn.model}`] : []),
    ...[SIGN_IN_AS_FILE, ...settings].map((setting) => `--config=${setting}`),
  ];
}
