import { getArgumentValues, getNamedType, Kind } from 'graphql';
import type { DocumentNode, FieldNode, GraphQLObjectType, GraphQLSchema, SelectionSetNode } from 'graphql';
import type { FragmentDefinitionNode, OperationDefinitionNode } from 'graphql';

/** GitHub's price of a valid query, worked out before it runs, and the paging rules that it breaks. */
export function measure(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
) {
  const errors: { type: string; message: string }[] = [];
  let fetches = 0;
  let nodes = 0;

  function fieldsOf(
    set: SelectionSetNode | undefined,
    type: GraphQLObjectType,
  ): [FieldNode, GraphQLObjectType][] {
    return (set?.selections ?? []).flatMap((selection) => {
      if (selection.kind === Kind.FIELD) return [[selection, type]];
      const { selectionSet, typeCondition } =
        selection.kind === Kind.INLINE_FRAGMENT
          ? selection
          : document.definitions.find(
              (each): each is FragmentDefinitionNode =>
                each.kind === Kind.FRAGMENT_DEFINITION && each.name.value === selection.name.value,
            )!;
      return fieldsOf(
        selectionSet,
        typeCondition ? (schema.getType(typeCondition.name.value) as GraphQLObjectType) : type,
      );
    });
  }

  function walk(set: SelectionSetNode | undefined, parent: GraphQLObjectType, times: number): void {
    for (const [node, owner] of fieldsOf(set, parent)) {
      const name = node.name.value;
      if (!node.selectionSet || name.startsWith('__')) continue;
      const field = owner.getFields()[name]!;
      const type = getNamedType(field.type) as GraphQLObjectType;
      if (!type.name.endsWith('Connection')) {
        walk(node.selectionSet, type, times);
        continue;
      }
      const { first, last } = getArgumentValues(field, node, variables) as { first?: number; last?: number };
      const size = first ?? last;
      const listsRows = fieldsOf(node.selectionSet, type).some(([inner]) =>
        /^(nodes|edges)$/.test(inner.name.value),
      );
      if (size == null && listsRows) {
        const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
        errors.push({ type: 'MISSING_PAGINATION_BOUNDARIES', message });
      } else if (size != null && (size < 1 || size > 100)) {
        const message = `Requesting ${size} records on the \`${name}\` connection is outside the limit of 1 to 100.`;
        errors.push({ type: 'EXCESSIVE_PAGINATION', message });
      }
      fetches += times;
      nodes += times * (size ?? 0);
      walk(node.selectionSet, type, times * (size ?? 1));
    }
  }

  walk(operation.selectionSet, schema.getRootType(operation.operation)!, 1);
  if (nodes > 500_000) {
    const message = `This query requests up to ${nodes} possible nodes which exceeds the maximum limit of 500,000.`;
    errors.push({ type: 'MAX_NODE_LIMIT_EXCEEDED', message });
  }
  return { cost: Math.max(1, Math.round(fetches / 100)), nodes, errors };
}
