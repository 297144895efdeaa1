import { sendJson, startEvents, type Dialect, type Protocol } from './protocol.ts';

interface Part {
  text?: string;
  functionResponse?: { response: Record<string, unknown> };
}

interface Body {
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  429: 'RESOURCE_EXHAUSTED',
};

const textOf = ({ text, functionResponse }: Part) =>
  text ?? Object.values(functionResponse?.response ?? {}).join('\n');

export const geminiGenerateContent: Protocol = {
  hasCacheWrites: false,

  utility: ({ path, body }) =>
    path.endsWith(':countTokens') ? { totalTokens: JSON.stringify(body).length >> 2 } : null,

  read({ path, body }) {
    const model = /^\/v1beta\/models\/(.+):(streamG|g)enerateContent$/.exec(path)?.[1];
    if (!model) return null;
    const { contents, tools = [] } = body as Body;
    const words = (isOwn: boolean) =>
      contents
        .filter(({ role }) => (role === 'model') === isOwn)
        .flatMap(({ parts }) => parts.map(textOf))
        .join('\n');
    const names = tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name);
    return { model, tools: names, heard: words(false), said: words(true) };
  },

  answer(response, { id, text, call, tokens }, { model, path }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...(call ? [{ functionCall: { name: call.name, args: call.input } }] : []),
    ];
    // The prompt's count includes what was cached, and thoughts come on top of the answer's.
    const promptTokenCount = tokens.input + tokens.cacheRead;
    const thoughtsTokenCount = tokens.output >> 2;
    const reply = {
      responseId: id,
      modelVersion: model,
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount,
        cachedContentTokenCount: tokens.cacheRead,
        candidatesTokenCount: tokens.output - thoughtsTokenCount,
        thoughtsTokenCount,
        totalTokenCount: promptTokenCount + tokens.output,
      },
    };
    if (!path.endsWith(':streamGenerateContent')) return sendJson(response, 200, reply);
    startEvents(response)(reply);
    response.end();
  },

  refuse(response, { status, resetsAt }) {
    const retryDelay = resetsAt && `${Math.ceil((resetsAt - Date.now()) / 1000)}s`;
    const details = retryDelay ? [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay }] : [];
    const error = {
      code: status,
      message: 'Scripted failure',
      status: STATUSES[status] ?? 'INTERNAL',
      details,
    };
    sendJson(response, status, { error });
  },
};

export const geminiDialect: Dialect = {
  protocol: geminiGenerateContent,
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  skepTool: (name, input) => ({ name: `mcp_skep_${name}`, input }),
};
