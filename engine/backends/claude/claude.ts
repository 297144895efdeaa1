import type { Cli } from '../cli.ts';
import { API_KEY, pay, SIGN_IN_HOSTS } from './credentials.ts';
import { QUIET } from './settings.ts';
import { start } from './start.ts';

export const claude: Cli = {
  name: 'Claude Code',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  keyVariable: API_KEY,
  readsItself: ['CLAUDE.md'],
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  ownEnvironment: ({ ownHome, signInFolder }) => ({
    ...QUIET,
    CLAUDE_CODE_TMPDIR: ownHome,
    CLAUDE_CONFIG_DIR: ownHome,
    CLAUDE_SECURESTORAGE_CONFIG_DIR: signInFolder,
  }),
  signIn: { args: ['auth', 'login'], hosts: SIGN_IN_HOSTS },
  pay,
  start,
};
