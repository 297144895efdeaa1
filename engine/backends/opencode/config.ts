import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SkepError } from '../../contract/errors.ts';
import type { Gateway } from '../access.ts';
import type { Turn } from '../backend.ts';
import type { CliSetup } from '../cli.ts';
import { GATEWAY_KEY, GATEWAY_PROVIDER } from './providers.ts';

export interface Model {
  providerID: string;
  modelID: string;
}

/** Null leaves the choice to OpenCode. A gateway's model goes by the gateway's own name for it, slashes and all. */
export function chooseModel(
  { label, gateway }: CliSetup,
  name: string | null,
  providers: string[],
): Model | null {
  if (!name) {
    if (!gateway) return null;
    const remedy = "Set `model` in the backend's or the role's settings.";
    throw new SkepError(
      'invalid',
      `${label} needs a model to ask the gateway "${gateway.name}" for. ${remedy}`,
    );
  }
  const named = !gateway && providers.find((id) => name.startsWith(`${id}/`));
  if (named) return { providerID: named, modelID: name.slice(named.length + 1) };
  if (providers.length === 1) return { providerID: providers[0]!, modelID: name };
  throw new SkepError(
    'invalid',
    `${label} cannot tell who provides the model "${name}". Write it as provider/model, with one of: ${providers.join(', ')}.`,
  );
}

function gatewayProvider(gateway: Gateway, { modelID }: Model, effort: string | null): object {
  const variants = effort ? { [effort]: { reasoningEffort: effort } } : {};
  return {
    name: gateway.name,
    // It is built into OpenCode, so nothing is installed.
    npm: '@ai-sdk/openai-compatible',
    env: [GATEWAY_KEY],
    options: { baseURL: `${gateway.url}/v1`, includeUsage: true },
    models: { [modelID]: { name: modelID, tool_call: true, variants } },
  };
}

/** The value of OPENCODE_CONFIG_CONTENT, which outranks every file of settings. */
export function configContent(setup: CliSetup, turn: Turn, providers: string[], model: Model | null): string {
  const { gateway, installation } = setup;
  const config = {
    plugin: [pathToFileURL(join(installation.resources, 'opencode-plugin.mjs')).href],
    enabled_providers: providers,
    ...(model && { model: `${model.providerID}/${model.modelID}` }),
    ...(gateway &&
      model && { provider: { [GATEWAY_PROVIDER]: gatewayProvider(gateway, model, turn.effort) } }),
    mcp: {
      skep: {
        type: 'remote',
        url: `${turn.serverUrl}/mcp`,
        headers: { Authorization: 'Bearer {env:SKEP_RUN_TOKEN}' },
        oauth: false,
      },
    },
    // The sandbox is the boundary. The others would wait for an answer in the terminal.
    permission: { '*': 'allow', question: 'deny', plan_enter: 'deny', plan_exit: 'deny' },
    autoupdate: false,
    share: 'disabled',
    // These download programs, or keep a second copy of the workspace.
    formatter: false,
    lsp: false,
    snapshot: false,
  };
  return JSON.stringify(config);
}
