import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Tokens } from '../../../engine/contract/conversation.ts';

export interface WireCall {
  method: string;
  /** Without the query. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed JSON, or an empty object. */
  body: unknown;
}

/** What a protocol reads out of a request to the model. */
export interface Reading {
  model: string;
  tools: string[];
  /** All that the model was told in the conversation: prompts, typed text and tool results. */
  heard: string;
  /** All that the model itself said earlier in the conversation. */
  said: string;
}

export type ModelRequest = WireCall & Reading;

export interface ToolCall {
  name: string;
  /** A string is the input of a free-form tool. */
  input: Record<string, unknown> | string;
}

export interface Answer {
  /** Unique, and in hex digits. */
  id: string;
  text: string | null;
  call: ToolCall | null;
  /** `input` leaves out both kinds of cached tokens, and `output` includes reasoning. */
  tokens: Tokens;
}

export interface Refusal {
  status: number;
  /** In milliseconds. The core has already set `retry-after` from it. */
  resetsAt?: number;
}

/** One wire format. */
export interface Protocol {
  /** False where the format has no field for them. They are then served as zero. */
  hasCacheWrites: boolean;
  /** The JSON reply to a call that uses no model, such as a token count or a list of models. */
  utility?(call: WireCall): unknown;
  /** Null unless this is a request to the model in this format. */
  read(call: WireCall): Reading | null;
  answer(response: ServerResponse, answer: Answer, request: ModelRequest): void;
  refuse(response: ServerResponse, refusal: Refusal, request: ModelRequest): void;
}

/** How one CLI names its tools. */
export interface Dialect {
  protocol: Protocol;
  shell(command: string, request: ModelRequest): ToolCall;
  skepTool(name: string, input: Record<string, unknown>, request: ModelRequest): ToolCall;
  /** The answer to a request outside the conversation, or else null. By default, those with no tools get a title. */
  sideAnswer?(request: ModelRequest): string | null;
}

export function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** Starts server-sent events, and returns the function that sends one. A string is sent as it is. */
export function startEvents(response: ServerResponse) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return (data: unknown, event?: string) => {
    const text = typeof data === 'string' ? data : JSON.stringify(data);
    response.write(`${event ? `event: ${event}\n` : ''}data: ${text}\n\n`);
  };
}
