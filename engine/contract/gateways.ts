import { z } from 'zod';
import { newName } from './agents.ts';
import { call, view } from './define.ts';
import { GATEWAY_KINDS, type CLI_KINDS, type GatewaySettings } from './settings.ts';

export type GatewayKind = GatewaySettings['kind'];
type CliKind = (typeof CLI_KINDS)[number];

export const GATEWAY_PRESETS: Record<GatewayKind, { label: string; url: string | null }> = {
  openrouter: { label: 'OpenRouter', url: 'https://openrouter.ai/api' },
  litellm: { label: 'LiteLLM', url: 'http://127.0.0.1:4000' },
  vllm: { label: 'vLLM', url: 'http://127.0.0.1:8000' },
  ollama: { label: 'Ollama', url: 'http://127.0.0.1:11434' },
  compatible: { label: 'Compatible server', url: null },
};

/** Matches the `hostname` of an address on this computer. */
export const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

export const PROTOCOLS = {
  messages: 'Anthropic Messages',
  responses: 'OpenAI Responses',
  chat: 'OpenAI Chat Completions',
  gemini: 'Gemini',
} as const;
export type Protocol = keyof typeof PROTOCOLS;

/** What each CLI speaks to a gateway. */
export const CLI_PROTOCOLS: Record<CliKind, Protocol> = {
  claude: 'messages',
  codex: 'responses',
  gemini: 'gemini',
  opencode: 'chat',
  copilot: 'chat',
};

export interface GatewayRow {
  /** Its name. */
  id: string;
  kind: GatewayKind;
  url: string;
  keyEnv: string | null;
  /** The keychain holds a key for this address. */
  hasStoredKey: boolean;
  /** The backends that use it. */
  usedBy: { id: string; label: string }[];
}

export interface GatewayTest {
  outcome: 'ok' | 'unreachable' | 'tls' | 'redirect' | 'wrong-key' | 'incompatible';
  /** What was found and what to do about it, in plain words. */
  detail: string;
  protocols: Protocol[];
  /** The names of the CLIs that speak one of those. */
  clis: string[];
  /** Null when it does not list them. */
  models: string[] | null;
}

const gateway = z.string();
const draft = {
  kind: z.enum(GATEWAY_KINDS),
  url: z.string().trim().min(1).max(2000).optional().describe('By default, the usual address of its kind'),
  keyEnv: z.string().trim().min(1).optional(),
  key: z
    .string()
    .trim()
    .min(1)
    .max(4096)
    .nullish()
    .describe('For the keychain. Left out, the one stored for this address stays; null forgets it'),
};
export type GatewayDraft = z.output<z.ZodObject<typeof draft>>;

export const gatewayCalls = {
  'gateways.add': call()('Add a model gateway', { gateway: newName, ...draft }),
  'gateways.save': call()("Replace a gateway's settings", { gateway, ...draft }),
  'gateways.remove': call()('Remove a gateway and forget its key', { gateway }),
  'gateways.test': call<GatewayTest>()('Test a gateway, without spending tokens', {
    gateway,
    draft: z.strictObject(draft).optional().describe('Settings to try in place of the saved ones'),
  }),
};

export const gatewayViews = {
  gateways: view<GatewayRow, null>()({}),
};
