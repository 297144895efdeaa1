import type { Turn } from '../backend.ts';
import type { Payment } from '../cli.ts';
import { API_HOST, API_KEY, CLOUD_SWITCHES } from './credentials.ts';
import { HOOK_EVENTS } from './hooks.ts';

/** No updates, no reports to its maker, and no request that the task does not need. */
export const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1',
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_INSTALLATION_CHECKS: '1',
  // The account's connectors could write to a forge, past the gate.
  ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
  // Otherwise its first request may leave before Skep's tools are there.
  MCP_CONNECTION_NONBLOCKING: '0',
};

/** The sandbox is the boundary. Rules are used because the CLI refuses its bypass mode to root. */
const ALLOWED_TOOLS = [
  'Bash',
  'Read',
  'Edit',
  'Write',
  'NotebookEdit',
  'WebFetch',
  'WebSearch',
  'Skill',
  'mcp__skep',
];
/** Skep looks for the work in the workspace, and closes the CLI at the end of its turn. */
const DENIED_TOOLS = ['EnterWorktree', 'ScheduleWakeup', 'CronCreate'];
/** 23 days, close to the longest that a timer can be. The owner's answer comes back as the hook's reply. */
const OWNER_PATIENCE_S = 2_000_000;
const BEARER = { Authorization: 'Bearer ${SKEP_RUN_TOKEN}' };
const PRINT_BEARER =
  process.platform === 'win32'
    ? 'echo {"Authorization":"Bearer %SKEP_RUN_TOKEN%"}'
    : `printf '{"Authorization":"Bearer %s"}' "$SKEP_RUN_TOKEN"`;

/** Transcripts can undercount. These events do not, and they go to Skep alone. */
function usageExport(serverUrl: string): Record<string, string> {
  return {
    CLAUDE_CODE_ENABLE_TELEMETRY: '1',
    OTEL_LOGS_EXPORTER: 'otlp',
    OTEL_METRICS_EXPORTER: 'none',
    OTEL_TRACES_EXPORTER: 'none',
    OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: `${serverUrl}/hook/telemetry`,
    OTEL_LOGS_EXPORT_INTERVAL: '100',
  };
}

/** Set both in the process and in the settings, where they outrank a repository's. None is a secret. */
export function pinnedEnvironment(turn: Turn, { env }: Payment): Record<string, string> {
  return {
    ...QUIET,
    ...usageExport(turn.serverUrl),
    ANTHROPIC_BASE_URL: env.ANTHROPIC_BASE_URL ?? `https://${API_HOST}`,
    ...Object.fromEntries(CLOUD_SWITCHES.map((name) => [name, env[name] ?? ''])),
    // Either would switch hooks off.
    CLAUDE_CODE_SIMPLE: '',
    CLAUDE_CODE_SAFE_MODE: '',
  };
}

/** For `--settings`, which outranks the repository's own. */
export function runSettings(turn: Turn, payment: Payment): object {
  const url = `${turn.serverUrl}/hook/event`;
  const hook = { type: 'http', url, headers: BEARER, allowedEnvVars: ['SKEP_RUN_TOKEN'] };
  const hookFor = (event: string): object =>
    event === 'PermissionRequest' ? { ...hook, timeout: OWNER_PATIENCE_S } : hook;
  return {
    permissions: { allow: ALLOWED_TOOLS, deny: DENIED_TOOLS },
    hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, [{ hooks: [hookFor(event)] }]])),
    disableAllHooks: false,
    allowedHttpHookUrls: [url],
    httpHookAllowedEnvVars: ['SKEP_RUN_TOKEN'],
    env: pinnedEnvironment(turn, payment),
    otelHeadersHelper: PRINT_BEARER,
    // Only the status line is told how much of a subscription is used.
    ...(payment.isSignIn && { statusLine: { type: 'command', command: 'skep-hook status >/dev/null' } }),
    // Its own sandbox cannot start inside ours.
    sandbox: { enabled: false },
    skipWebFetchPreflight: true,
    tui: 'default',
  };
}

/** `alwaysLoad` has the CLI connect before its first request, and list the tools in it. */
export function mcpServers(turn: Turn): object {
  return {
    mcpServers: { skep: { type: 'http', url: `${turn.serverUrl}/mcp`, headers: BEARER, alwaysLoad: true } },
  };
}

/** The CLI's state, as if every first-run dialog had been answered. */
export function answeredDialogs({ workspace }: Turn, { env }: Payment): object {
  const key = env[API_KEY];
  return {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: key ? [key.trim().slice(-20)] : [], rejected: [] },
    projects: {
      [process.platform === 'win32' ? workspace.replaceAll('\\', '/') : workspace]: {
        hasTrustDialogAccepted: true,
        hasCompletedProjectOnboarding: true,
        hasClaudeMdExternalIncludesWarningShown: true,
      },
    },
  };
}
