export type Headers = Record<string, string>;

export class Reply {
  readonly status: number;
  readonly body: unknown;
  readonly headers: Headers;

  constructor(status: number, body?: unknown, headers: Headers = {}) {
    this.status = status;
    this.body = body;
    this.headers = headers;
  }
}

/** An error reply, thrown from wherever it is found out. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(status: number, message: string, more: object = {}, headers: Headers = {}) {
    super(message);
    const body = { message, documentation_url: 'https://docs.github.com/rest', status: `${status}`, ...more };
    this.reply = new Reply(status, body, headers);
  }
}

export const notFound = () => new Refusal(404, 'Not Found');

export function found<Value>(value: Value | null | undefined): Value {
  if (value == null) throw notFound();
  return value;
}

export const invalid = (resource: string, error: { code?: string; field?: string; message?: string }) =>
  new Refusal(422, 'Validation Failed', { errors: [{ resource, code: 'custom', ...error }] });

export const moved = (method: string, url: string) =>
  new Refusal(method === 'GET' ? 301 : 307, 'Moved Permanently', { url }, { location: url });
