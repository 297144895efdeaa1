import { memoize } from 'es-toolkit';
import type { GraphQLFieldResolver, GraphQLSchema } from 'graphql';
import type { Incoming } from '../git-http.ts';
import { timestamp, type Token } from '../model.ts';
import type { Quota } from '../quota.ts';
import { Refusal, Reply } from '../replies.ts';
import { parseJson } from '../rest/serve.ts';
import type { World } from '../world.ts';
import { QueryError } from './nodes.ts';
import { rootOf } from './resolvers.ts';

/** Slow, so it waits for the first query. */
async function load() {
  const [graphql, { schema: published }, { measure }] = await Promise.all([
    import('graphql'),
    import('@octokit/graphql-schema'),
    import('./cost.ts'),
  ]);
  const json: any = published.json;
  const schema: GraphQLSchema = graphql.buildClientSchema(json.data ?? json, { assumeValid: true });
  // Skep sends the same few queries, and checking one costs more than answering it.
  const check = memoize((query: string) => {
    const document = graphql.parse(query);
    return { document, mistakes: graphql.validate(schema, document) };
  });
  return { graphql, schema, measure, check };
}
let loaded: ReturnType<typeof load> | undefined;

export async function serveGraphql(
  world: World,
  quota: Quota,
  token: Token | null,
  request: Incoming,
  spend: (points: number) => void,
): Promise<Reply> {
  if (!token) throw new Refusal(401, 'This endpoint requires you to be authenticated.');
  const { graphql, schema, measure, check } = await (loaded ??= load());
  const { query = '', variables, operationName } = parseJson(request.body) ?? {};

  function reject(errors: readonly { message: string }[]): Reply {
    world.violations.push(...errors.map(({ message }) => `GraphQL: ${message}`));
    return new Reply(200, { errors });
  }

  let checked;
  try {
    checked = check(query);
  } catch (error) {
    return reject([error as Error]);
  }
  const { document, mistakes } = checked;
  if (mistakes.length) return reject(mistakes);
  const operation = graphql.getOperationAST(document, operationName);
  if (!operation) return reject([{ message: 'An operation name is required' }]);
  const values = graphql.getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {});
  if (values.errors) return reject(values.errors);
  const { cost, nodes, errors: excesses } = measure(schema, document, operation, values.coerced);
  if (excesses.length) return reject(excesses);

  spend(cost);
  const { reset, ...allowance } = quota.read(token, 'graphql');
  const rateLimit = { ...allowance, cost, nodeCount: nodes, resetAt: timestamp(reset * 1000) };
  // A field without a resolver must not pass for one that is null.
  const fieldResolver: GraphQLFieldResolver<any, unknown> = (
    source,
    args,
    _context,
    { fieldName, parentType },
  ) => {
    if (!(fieldName in source))
      throw new Error(`the stand-in does not resolve ${parentType.name}.${fieldName}`);
    return typeof source[fieldName] === 'function' ? source[fieldName](args) : source[fieldName];
  };
  const { data, errors } = graphql.executeSync({
    schema,
    document,
    operationName,
    variableValues: variables,
    rootValue: { ...rootOf(world, token), rateLimit: world.switches.rateLimits ? rateLimit : null },
    fieldResolver,
  });
  const typed = errors?.map((error) => {
    if (error.originalError instanceof QueryError)
      return { type: error.originalError.type, ...error.toJSON() };
    world.violations.push(`GraphQL: ${error.message}`);
    return error;
  });
  return new Reply(200, { data, errors: typed });
}
