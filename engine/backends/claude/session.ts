import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Turn } from '../backend.ts';
import { HOOK_EVENTS } from './hooks.ts';

/** Linux allows 128 KB in one argument. On Windows a launcher may pass it through cmd.exe, so none goes that way. */
const LONGEST_PROMPT = process.platform === 'win32' ? 0 : 100_000;
/** Bytes of transcript. */
const SURELY_A_CONVERSATION = 1_000_000;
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

/** The run can write in the folder, so a link that it left under this name is replaced, never followed. */
async function replaceJson(file: string, value: unknown): Promise<string> {
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, JSON.stringify(value, null, 2), { flag: 'wx', mode: 0o600 });
  await rename(draft, file);
  return file;
}

/** Writes the CLI's state as if every first-run dialog had been answered, and returns the flags that join it to Skep. */
export async function prepareSession(
  folder: string,
  turn: Turn,
  apiKey: string | undefined,
): Promise<string[]> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await replaceJson(join(folder, '.claude.json'), {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: apiKey ? [apiKey.trim().slice(-20)] : [], rejected: [] },
    projects: {
      [process.platform === 'win32' ? turn.workspace.replaceAll('\\', '/') : turn.workspace]: {
        hasTrustDialogAccepted: true,
        hasCompletedProjectOnboarding: true,
        hasClaudeMdExternalIncludesWarningShown: true,
      },
    },
  });
  const headers = { Authorization: 'Bearer ${SKEP_RUN_TOKEN}' };
  const hook = { type: 'http', url: `${turn.serverUrl}/hook`, headers, allowedEnvVars: ['SKEP_RUN_TOKEN'] };
  const settings = await replaceJson(join(folder, 'skep-settings.json'), {
    permissions: { allow: ALLOWED_TOOLS },
    hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, [{ hooks: [hook] }]])),
    // A repository's own settings may not silence the hooks, or ask for a sandbox, which cannot start inside ours.
    disableAllHooks: false,
    sandbox: { enabled: false },
    tui: 'default',
  });
  const servers = await replaceJson(join(folder, 'skep-mcp.json'), {
    mcpServers: { skep: { type: 'http', url: `${turn.serverUrl}/mcp`, headers } },
  });
  return [
    '--settings',
    settings,
    '--mcp-config',
    servers,
    '--strict-mcp-config',
    '--permission-mode',
    'acceptEdits',
  ];
}

/** A crash can leave a transcript with no message, which the CLI would neither resume nor replace. It is removed. */
async function hasTranscript(folder: string, sessionId: string): Promise<boolean> {
  const projects = join(folder, 'projects');
  for (const project of await readdir(projects).catch(() => [])) {
    const file = join(projects, project, `${sessionId}.jsonl`);
    const info = await lstat(file).catch(() => null);
    if (!info?.isFile()) continue;
    if (info.size > SURELY_A_CONVERSATION || (await readFile(file, 'utf8')).includes('"type":"user"'))
      return true;
    await rm(file);
  }
  return false;
}

/** The last arguments: which conversation, and what to say in it. */
export async function conversationArguments(folder: string, turn: Turn): Promise<string[]> {
  const isResumed = await hasTranscript(folder, turn.sessionId);
  const followUp = isResumed ? turn.followUp : null;
  const text = followUp ?? (await readFile(turn.promptFile, 'utf8'));
  const pointer = followUp
    ? `Read the latest instructions at the end of ${turn.promptFile} and carry them out.`
    : `Read all of ${turn.promptFile} and carry out the task in it.`;
  // The CLI would take a single word for a subcommand, and a leading / or ! for a command of its own.
  const isPlain = /\S\s+\S/.test(text) && !/^\s*[/!]/.test(text) && !text.includes('\0');
  const prompt = isPlain && Buffer.byteLength(text) <= LONGEST_PROMPT ? text : pointer;
  return [isResumed ? '--resume' : '--session-id', turn.sessionId, '--', prompt];
}
