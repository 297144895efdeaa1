// Writes subset.json: what GitHub's OpenAPI description says of the routes that the stand-in serves, as JSON Schema.
// The whole description takes 398 MB, so install it outside the project:
//
//   npm install --prefix FOLDER @octokit/openapi@24.0.0
//   node test/support/github/openapi/make-subset.ts FOLDER
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROUTES } from '../rest/routes.ts';
import type { Described, Operation } from './check.ts';

const folder = process.argv[2];
if (!folder) throw new Error('Name the folder in which @octokit/openapi is installed.');
const source = join(folder, 'node_modules', '@octokit', 'openapi');
const read = (path: string) => JSON.parse(readFileSync(join(source, path), 'utf8'));
const description = read('generated/api.github.com.json');

// Two corrections. A label's description may be null, as the description itself says everywhere but in this list.
const { installation, 'pull-request-simple': pullRow } = description.components.schemas;
pullRow.properties.labels.items.properties.description.nullable = true;
// And an App is installed on an account or on an enterprise, not on something that is both.
installation.properties.account = { nullable: true, anyOf: installation.properties.account.allOf };

const PROSE = /^(description|title|examples?|default|deprecated|discriminator|readOnly|x-.*)$/;
const schemas: Record<string, object> = {};

const follow = (node: any) =>
  node.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent: any, key: string) => parent[key], description)
    : node;

const mapValues = (object: object, change: (value: any) => any) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

function convert(schema: any): any {
  if (typeof schema !== 'object') return schema;
  if (Array.isArray(schema)) return schema.map(convert);
  if (schema.$ref) {
    const name = schema.$ref.split('/').pop();
    if (!schemas[name]) Object.assign((schemas[name] = {}), convert(follow(schema)));
    return { $ref: name };
  }
  const { nullable, ...kept } = Object.fromEntries<any>(
    Object.entries(schema).filter(([key]) => !PROSE.test(key)),
  );
  if (kept.properties) kept.properties = mapValues(kept.properties, convert);
  for (const key of ['items', 'additionalProperties', 'oneOf', 'anyOf', 'allOf'])
    if (kept[key]) kept[key] = convert(kept[key]);
  return nullable ? { anyOf: [kept, { type: 'null' }] } : kept;
}

function describe({ method, template }: Operation): Described {
  const operation = description.paths[template]?.[method.toLowerCase()];
  if (!operation) throw new Error(`GitHub describes no ${method} ${template}.`);
  const parameters = (place: string) => {
    const own: any[] = (operation.parameters ?? []).map(follow).filter((each: any) => each.in === place);
    return {
      properties: Object.fromEntries(own.map(({ name, schema }) => [name, convert(schema)])),
      required: own.filter(({ required }) => required).map(({ name }) => name),
      additionalProperties: false,
    };
  };
  const schemaOf = (holder: any) => {
    const schema = follow(holder).content?.['application/json']?.schema;
    return schema ? convert(schema) : null;
  };
  const { requestBody, responses } = operation;
  return {
    path: parameters('path'),
    query: parameters('query'),
    body: requestBody ? { required: requestBody.required ?? false, schema: schemaOf(requestBody) } : null,
    replies: mapValues(responses, schemaOf),
  };
}

const operations = Object.fromEntries(
  ROUTES.map((route) => [`${route.method} ${route.template}`, describe(route)]),
);
const lines = (entries: object) =>
  Object.entries(entries)
    .map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`)
    .join(',\n');
const credit = `Made by make-subset.ts from @octokit/openapi ${read('package.json').version} (MIT; see LICENSE here).`;
writeFileSync(
  join(import.meta.dirname, 'subset.json'),
  `{"credit":"${credit}",\n"operations":{\n${lines(operations)}\n},\n"schemas":{\n${lines(schemas)}\n}}\n`,
);
copyFileSync(join(source, 'LICENSE'), join(import.meta.dirname, 'LICENSE'));
