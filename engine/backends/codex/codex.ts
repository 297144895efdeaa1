import type { Cli } from '../cli.ts';
import { promptArgument } from '../prompt-argument.ts';
import { replaceFile } from '../run-files.ts';
import { configFile, settingFlags, SIGN_IN_AS_FILE, successorsIn } from './config.ts';
import { API_KEY, linkSignIn, pay, SIGN_IN_HOSTS } from './payment.ts';
import { renewalEnvironment, renewalsOf } from './renewal.ts';
import { readHistory, Rollouts } from './rollouts.ts';
import { CodexSession } from './session.ts';

/** Codex looks here for an announcement at each start, and no setting stops it. */
const ANNOUNCEMENT_HOST = 'raw.githubusercontent.com';

export const codex: Cli = {
  name: 'Codex',
  installCommand: 'npm install -g @openai/codex',
  keyVariable: API_KEY,
  readsItself: ['AGENTS.md'],
  efforts: ['low', 'medium', 'high', 'xhigh'],
  ownEnvironment: ({ ownHome }) => ({ CODEX_HOME: ownHome }),
  signIn: { args: ['login', `--config=${SIGN_IN_AS_FILE}`], hosts: SIGN_IN_HOSTS },
  pay,

  async start(setup, turn, folder, payment, ask) {
    const rollouts = new Rollouts(folder);
    const [{ thread, usage }, models] = await Promise.all([
      readHistory(rollouts),
      turn.model ? ask(['debug', 'models', '--bundled']) : '',
      linkSignIn(setup, folder, payment),
    ]);
    await replaceFile(folder, 'config.toml', configFile(turn, payment, successorsIn(models)));
    const prompt = await promptArgument(turn, thread !== null);
    const renewals = payment.isSignIn ? renewalsOf(setup) : null;
    return {
      args: [...settingFlags(turn), ...(thread ? ['resume', '--', thread] : ['--']), prompt],
      env: { CODEX_HOME: folder, ...(renewals && renewalEnvironment(turn)) },
      access: { needlessHosts: [ANNOUNCEMENT_HOST] },
      follow: (link) => new CodexSession(link, rollouts, usage, renewals),
    };
  },
};
