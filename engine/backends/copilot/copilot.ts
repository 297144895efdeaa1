import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import { SkepError } from '../../contract/errors.ts';
import type { Cli, CliSetup } from '../cli.ts';
import { promptArgument } from '../prompt-argument.ts';
import { removeMatches, replaceJson } from '../run-files.ts';
import { HOOKS } from './hooks.ts';
import { GITHUB_API_HOST, pay, PROVIDER_KEY, PROVIDER_URL, TOKEN, TOKEN_FILE } from './payment.ts';
import { CopilotSession, readHistory } from './session.ts';

const FLAGS = [
  '--allow-all',
  '--no-ask-user',
  '--no-auto-update',
  '--no-remote-export',
  '--disable-builtin-mcps',
  '--disable-client-telemetry',
  `--secret-env-vars=${TOKEN},${PROVIDER_KEY}`,
];
const SETTINGS = {
  banner: 'never',
  showTipsOnStartup: false,
  memory: false,
  includeCoAuthoredBy: false,
  ide: { autoConnect: false },
  hooks: HOOKS,
};

/** The CLI unpacks over 200 MB of itself. Runs share one copy, which they cannot change. */
function unpackedFolder({ ownHome }: CliSetup): string {
  return join(ownHome, 'program');
}

async function isUnpacked(folder: string): Promise<boolean> {
  return (await Array.fromAsync(glob('pkg/*/*/index.js', { cwd: folder }))).length > 0;
}

export const copilot: Cli = {
  name: 'Copilot CLI',
  installCommand: 'npm install -g @github/copilot',
  keyVariable: TOKEN,
  readsItself: ['AGENTS.md', 'CLAUDE.md'],
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  unpacksItself: true,
  ownEnvironment: (setup) => ({
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_HOME: setup.ownHome,
    COPILOT_PKG_CACHE_HOME: unpackedFolder(setup),
    // For the sign-in script.
    ELECTRON_RUN_AS_NODE: '1',
    NODE_USE_ENV_PROXY: '1',
    SKEP_TOKEN_FILE: join(setup.signInFolder, TOKEN_FILE),
  }),
  // The CLI's own `login` asks for the `repo` scope.
  signIn: { script: 'copilot/sign-in.mjs', args: [`https://${GITHUB_API_HOST}`], hosts: [GITHUB_API_HOST] },
  pay,

  async start(setup, turn, folder, { env }) {
    if (env[PROVIDER_URL] && !(turn.model ?? env.COPILOT_MODEL ?? env.COPILOT_PROVIDER_MODEL_ID))
      throw new SkepError(
        'invalid',
        `${setup.label} needs a model's name to use a gateway. Set its model in skep.yaml.`,
      );
    await replaceJson(folder, 'settings.json', SETTINGS);
    await replaceJson(folder, 'config.json', { trustedFolders: [turn.workspace], appTipShown: true });
    // A killed process leaves its lock behind, and the next would ask whether to go on.
    await removeMatches(folder, 'session-state/*/inuse.*');
    const headers = { Authorization: 'Bearer ${SKEP_RUN_TOKEN}' };
    const mcpServers = { skep: { type: 'http', url: `${turn.serverUrl}/mcp`, headers, tools: ['*'] } };
    const history = await readHistory(folder, turn.sessionId);
    const unpacked = (await isUnpacked(unpackedFolder(setup))) ? unpackedFolder(setup) : folder;
    return {
      args: [
        ...FLAGS,
        `--additional-mcp-config=${JSON.stringify({ mcpServers })}`,
        ...(turn.model ? [`--model=${turn.model}`] : []),
        ...(turn.effort ? [`--reasoning-effort=${turn.effort}`] : []),
        `--session-id=${turn.sessionId}`,
        `--interactive=${await promptArgument(turn, history.hasPrompt)}`,
      ],
      env: {
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_HOME: folder,
        COPILOT_PKG_CACHE_HOME: unpacked,
        SKEP_RUNTIME: setup.installation.runtime,
        SKEP_PLAN_SCRIPT: join(setup.installation.resources, 'copilot/plan.mjs'),
      },
      access: { read: unpacked === folder ? [] : [unpacked] },
      follow: (link) => new CopilotSession(link, history),
    };
  },
};
