import type { EpicGroup } from '../contract/projects.ts';

export interface Entry {
  id: number;
  /** For an epic: its group, and the children that are shown beneath it. */
  epic?: Omit<EpicGroup, 'cycle'> & { shown: number[] };
}

export interface Family {
  /** Each open epic's open children in its own repository. */
  childrenOf: Map<number, number[]>;
  epicsOf: Map<number, number[]>;
}

/**
 * One repository's matches, with children moved beneath their epics. Nesting is one level deep: a child that is itself
 * an epic also has a group of its own, so epics that list each other do not expand for ever.
 */
export function arrange(matches: number[], family: Family, folds: Record<string, boolean>): Entry[] {
  const matching = new Set(matches);
  const tops = new Set<number>();
  for (const id of matches) {
    const epics = family.epicsOf.get(id);
    if (!epics || family.childrenOf.has(id)) tops.add(id);
    for (const epic of epics ?? []) tops.add(epic);
  }
  return [...tops].map((id) => {
    const children = family.childrenOf.get(id);
    if (!children) return { id };
    const found = children.filter((child) => matching.has(child));
    // When the filter has picked children out, they are what the owner is looking for.
    const pickedOut = found.length > 0 && (found.length < children.length || !matching.has(id));
    const expanded = folds[id] ?? pickedOut;
    const shown = !expanded ? [] : pickedOut ? found : children;
    return { id, epic: { children: children.length, matching: found.length, expanded, shown } };
  });
}
