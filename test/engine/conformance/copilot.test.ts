import { openAiChat } from '../../support/model-server/openai-chat.ts';
import type { CliUnderTest } from './cli-project.ts';
import { conformanceSuite } from './suite.ts';

const COPILOT: CliUnderTest = {
  kind: 'copilot',
  dialect: {
    protocol: openAiChat,
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    skepTool: (name, input) => ({ name: `skep-${name}`, input }),
  },
  model: 'qwen3-coder',
  tellsReset: false,
  ownerFiles: { '.copilot/settings.json': '{"theme":"dim"}' },
};

conformanceSuite(COPILOT);
