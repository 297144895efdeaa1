import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { toReply } from '../contract/errors.ts';
import { tools } from '../contract/tools.ts';

/** Answers one MCP request. No session is kept, since the bearer token already says which run is asking. */
export async function answerMcp(
  request: Request,
  version: string,
  useTool: (name: string, input: unknown) => Promise<unknown>,
): Promise<Response> {
  const server = new McpServer({ name: 'skep', version });
  for (const [name, { summary, input }] of Object.entries(tools)) {
    server.registerTool(name, { description: summary, inputSchema: input }, async (checked: unknown) => {
      const reply = await toReply(() => useTool(name, checked));
      const text = reply.ok ? JSON.stringify(reply.value) : reply.message;
      return { isError: !reply.ok, content: [{ type: 'text' as const, text }] };
    });
  }
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request);
  } finally {
    await server.close();
  }
}
