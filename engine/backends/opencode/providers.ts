interface Provider {
  keyVariables: string[];
  hosts: string[];
}

/** The provider that Skep adds to OpenCode for a gateway. */
export const GATEWAY_PROVIDER = 'gateway';
export const GATEWAY_KEY = 'SKEP_GATEWAY_KEY';

/** By OpenCode's own ids. Any other provider works too, once the owner has allowed its host. */
export const PROVIDERS = new Map<string, Provider>(
  Object.entries({
    anthropic: { keyVariables: ['ANTHROPIC_API_KEY'], hosts: ['api.anthropic.com'] },
    deepseek: { keyVariables: ['DEEPSEEK_API_KEY'], hosts: ['api.deepseek.com'] },
    'github-copilot': { keyVariables: [], hosts: ['api.githubcopilot.com'] },
    google: {
      keyVariables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
      hosts: ['generativelanguage.googleapis.com'],
    },
    groq: { keyVariables: ['GROQ_API_KEY'], hosts: ['api.groq.com'] },
    mistral: { keyVariables: ['MISTRAL_API_KEY'], hosts: ['api.mistral.ai'] },
    openai: { keyVariables: ['OPENAI_API_KEY'], hosts: ['api.openai.com', 'chatgpt.com', 'auth.openai.com'] },
    opencode: { keyVariables: ['OPENCODE_API_KEY'], hosts: ['opencode.ai'] },
    'opencode-go': { keyVariables: ['OPENCODE_API_KEY'], hosts: ['opencode.ai'] },
    openrouter: { keyVariables: ['OPENROUTER_API_KEY'], hosts: ['openrouter.ai'] },
    xai: { keyVariables: ['XAI_API_KEY'], hosts: ['api.x.ai'] },
  }),
);

export const KEY_VARIABLES = [...PROVIDERS.values()].flatMap(({ keyVariables }) => keyVariables);

export function hostsOf(providers: string[]): string[] {
  return [...new Set(providers.flatMap((id) => PROVIDERS.get(id)?.hosts ?? []))];
}
