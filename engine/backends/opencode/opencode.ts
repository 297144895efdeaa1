import { readFile } from 'node:fs/promises';
import type { Turn } from '../backend.ts';
import type { Cli, CliSetup, CliStart } from '../cli.ts';
import { chooseModel, configContent } from './config.ts';
import { homeEnvironment, prepareHome } from './home.ts';
import { choosePayment, type ProviderPayment } from './payment.ts';
import { GATEWAY_PROVIDER, hostsOf } from './providers.ts';
import { OpenCodeSession, type PluginTurn } from './session.ts';

async function start(
  setup: CliSetup,
  turn: Turn,
  folder: string,
  payment: ProviderPayment,
): Promise<CliStart> {
  const model = chooseModel(setup, turn.model, payment.providers);
  await prepareHome(folder, payment.isSignIn ? setup.signInFolder : null);
  const pluginTurn: PluginTurn = {
    title: 'Task from Skep',
    task: await readFile(turn.promptFile, 'utf8'),
    followUp: turn.followUp,
    model: model ?? undefined,
    variant: turn.effort ?? undefined,
    gatewayProvider: GATEWAY_PROVIDER,
  };
  return {
    args: [],
    env: {
      ...homeEnvironment(folder),
      OPENCODE_CONFIG_CONTENT: configContent(setup, turn, payment.providers, model),
    },
    follow: (link) => new OpenCodeSession(link, pluginTurn),
  };
}

export const opencode: Cli = {
  name: 'OpenCode',
  installCommand: 'npm install -g opencode-ai',
  keyVariable: 'OPENCODE_API_KEY',
  // Turning off a repository's settings also turns off its AGENTS.md.
  readsItself: [],
  efforts: ['low', 'medium', 'high', 'xhigh', 'max'],
  ownEnvironment: ({ ownHome }) => homeEnvironment(ownHome),
  signIn: { args: ['auth', 'login'], hosts: [...hostsOf(['openai', 'opencode']), 'github.com'] },
  pay: choosePayment,
  start,
};
