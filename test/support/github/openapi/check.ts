import { readFileSync } from 'node:fs';
import { Ajv, type ValidateFunction } from 'ajv';
import formats from 'ajv-formats';

export interface Operation {
  method: string;
  template: string;
}

/** One operation of subset.json. A reply without a body has null for its schema. */
export interface Described {
  path: object;
  query: object;
  body: { required: boolean; schema: any } | null;
  replies: Record<string, object | null>;
}

let subset: { operations: Record<string, Described>; schemas: object } | undefined;
// Parameters arrive as text, so only they may be coerced.
const checkers = {
  exact: new Ajv({ strict: false, inlineRefs: false, validateSchema: false }),
  text: new Ajv({ strict: false, coerceTypes: true }),
};
const compiled = new WeakMap<object, ValidateFunction>();

function describe({ method, template }: Operation): Described | undefined {
  if (!subset) {
    subset = JSON.parse(readFileSync(new URL('subset.json', import.meta.url), 'utf8'));
    for (const ajv of Object.values(checkers)) {
      formats(ajv).addFormat('repo.nwo', true);
      for (const [name, schema] of Object.entries(subset!.schemas))
        ajv.addSchema(schema, name, undefined, false);
    }
  }
  return subset!.operations[`${method} ${template}`];
}

function problemsOf(what: string, schema: object, value: unknown, ajv = checkers.exact): string[] {
  if (!compiled.has(schema)) compiled.set(schema, ajv.compile(schema));
  const validate = compiled.get(schema)!;
  if (validate(value)) return [];
  const reasons = validate.errors!.map(
    ({ instancePath, message, params }) =>
      `${what}${instancePath} ${message} ${params.additionalProperty ?? ''}`,
  );
  return [reasons.map((reason) => reason.trim()).join('; ')];
}

/** Stricter than GitHub, which ignores a field that it does not know: here that is taken for a mistake. */
export function requestProblems(
  operation: Operation,
  { params, query, body }: { params: object; query: object; body: unknown },
): string[] {
  const described = describe(operation);
  if (!described) return ['the route is not in subset.json; run make-subset.ts'];
  const problems = [
    ...problemsOf('path', described.path, { ...params }, checkers.text),
    ...problemsOf('query', described.query, { ...query }, checkers.text),
  ];
  if (body === undefined) return described.body?.required ? [...problems, 'body is missing'] : problems;
  if (!described.body) return [...problems, 'the route takes no body'];
  const { schema } = described.body;
  const known = (schema.anyOf?.[0] ?? schema).properties;
  const unknown = known ? Object.keys(body ?? {}).filter((name) => !(name in known)) : [];
  return [
    ...problems,
    ...problemsOf('body', schema, body),
    ...unknown.map((name) => `unknown field ${name}`),
  ];
}

const BASIC_ERROR = { $ref: 'basic-error' };

/** The description leaves out many errors that GitHub gives, such as 401, so any may come as a basic error. */
export function replyProblems(operation: Operation, status: number, body: unknown): string[] {
  const schema = describe(operation)?.replies[status];
  if (status >= 300 && !(status === 302 && schema === null))
    return problemsOf(`reply ${status}`, schema ?? BASIC_ERROR, body);
  if (schema === undefined) return [`reply ${status} is not described`];
  if (schema === null) return body === undefined ? [] : [`reply ${status} should have no body`];
  return problemsOf(`reply ${status}`, schema, body);
}
