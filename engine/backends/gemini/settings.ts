import { HOOK_EVENTS } from './hooks.ts';

/** The CLI would end a command that is silent for five minutes, as a build can be. */
const SILENT_COMMAND_SECONDS = 3600;

/** The user-level settings of one run. What a repository's own must not override goes in variables and flags. */
export function runSettings(serverUrl: string, authType: string): object {
  const hooks = [{ hooks: [{ type: 'command', name: 'skep', command: 'skep-hook gemini' }] }];
  const headers = { Authorization: 'Bearer ${SKEP_RUN_TOKEN}' };
  return {
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      sessionRetention: { enabled: false },
    },
    security: { auth: { selectedType: authType }, folderTrust: { enabled: false } },
    privacy: { usageStatisticsEnabled: false },
    ui: { hideTips: true, showCompatibilityWarnings: false },
    ide: { hasSeenNudge: true },
    // A project's .env is for the project. It would reach the CLI, and every command that it runs.
    advanced: { ignoreLocalEnv: true },
    tools: {
      exclude: ['ask_user'],
      shell: { enableInteractiveShell: false, inactivityTimeout: SILENT_COMMAND_SECONDS },
    },
    mcpServers: { skep: { type: 'http', url: `${serverUrl}/mcp`, headers, trust: true } },
    hooksConfig: { notifications: false },
    hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, hooks])),
  };
}
