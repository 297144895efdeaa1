import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Turn } from '../backend.ts';
import type { Cli } from '../cli.ts';
import { promptArgument } from '../prompt-argument.ts';
import { removeMatches, replaceFile, replaceJson } from '../run-files.ts';
import { CHATS, readConversation, type Conversation } from './conversation.ts';
import { API_KEY, AUTH_TYPE, GOOGLE_SIGN_IN, lendSignIn, pay, SIGN_IN_HOSTS } from './payment.ts';
import { GeminiSession, TELEMETRY_FOLDER } from './session.ts';
import { runSettings } from './settings.ts';

/** The CLI asks before it reads an `@path` outside the workspace, and never resumes a prompt that starts with `?`. */
const MISREAD = /@"?(\/|\S*\.\.\/)|^\s*\?/;
/** With no second process to relaunch it in, and no browser: the owner follows a printed link. */
const PLAIN_START = {
  GEMINI_CLI_NO_RELAUNCH: 'true',
  GEMINI_CLI_TRUST_WORKSPACE: 'true',
  NO_BROWSER: 'true',
};

/** Which conversation, and what to say in it. */
async function conversationArguments(
  folder: string,
  turn: Turn,
  { canResume, forgotten }: Conversation,
): Promise<string[]> {
  // The CLI would neither resume an empty conversation nor replace it.
  if (!canResume) await removeMatches(folder, CHATS);
  const followUp = turn.followUp && [forgotten, turn.followUp].filter(Boolean).join('\n\n');
  // Its file tools keep to the folders that it is given, and search all of them.
  const promptFile = await replaceFile(folder, 'task/prompt.md', await readFile(turn.promptFile, 'utf8'));
  return [
    `--include-directories=${dirname(promptFile)}`,
    `${canResume ? '--resume' : '--session-id'}=${turn.sessionId}`,
    `--prompt-interactive=${await promptArgument({ ...turn, followUp, promptFile }, canResume, MISREAD)}`,
  ];
}

export const gemini: Cli = {
  name: 'Gemini CLI',
  installCommand: 'npm install -g @google/gemini-cli',
  keyVariable: API_KEY,
  readsItself: ['GEMINI.md'],
  efforts: [],
  ownEnvironment: ({ signInFolder }) => ({
    ...PLAIN_START,
    GEMINI_CLI_HOME: signInFolder,
    [AUTH_TYPE]: GOOGLE_SIGN_IN,
  }),
  // It has no command for this. Listing sessions signs in first, and then exits.
  signIn: { args: ['--list-sessions'], hosts: [...SIGN_IN_HOSTS, 'www.googleapis.com'] },
  pay,

  async start(setup, turn, folder, payment) {
    await replaceJson(folder, '.gemini/settings.json', runSettings(turn.serverUrl, payment.env[AUTH_TYPE]!));
    await lendSignIn(setup, folder, payment);
    const conversation = await readConversation(folder);
    const ownFile = `${randomUUID()}.json`;
    return {
      args: [
        '--approval-mode=yolo',
        '--allowed-mcp-server-names=skep',
        ...(turn.model ? [`--model=${turn.model}`] : []),
        ...(await conversationArguments(folder, turn, conversation)),
      ],
      env: {
        ...PLAIN_START,
        GEMINI_CLI_HOME: folder,
        GEMINI_SANDBOX: 'false',
        // It goes to this file and nowhere else.
        GEMINI_TELEMETRY_OUTFILE: await replaceFile(folder, `${TELEMETRY_FOLDER}/${ownFile}`, ''),
        GEMINI_TELEMETRY_ENABLED: 'true',
        GEMINI_TELEMETRY_TARGET: 'local',
        GEMINI_TELEMETRY_LOG_PROMPTS: 'false',
        GEMINI_TELEMETRY_TRACES_ENABLED: 'false',
        GEMINI_TELEMETRY_USE_CLI_AUTH: 'false',
      },
      follow: (link) =>
        new GeminiSession(link, folder, ownFile, conversation.canResume ? conversation : null),
    };
  },
};
