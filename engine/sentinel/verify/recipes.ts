import { partsOf } from '../pace.ts';

export interface Recipe {
  /** Its heading and its body, as written. */
  lines: string[];
  needs: string[];
  commands: string[];
}

export interface Recipes {
  byName: Map<string, Recipe>;
  /** Variables, includes and the like, on which any recipe may depend. */
  shared: string[];
  variables: Map<string, string>;
  /** What runs when no target is named. */
  usual: string;
}

const ASSIGNMENT = /^(?:export |override |alias )?([\w.-]+) {0,40}\t{0,9}[:?+!]{0,2}= *(.*)/;
const HEADING = /^@?([^\s:#][^:#]*)::?(?!=)(.*)/;

/** Reads a Makefile or a justfile. */
export async function readRecipes(text: string, tool: 'make' | 'just'): Promise<Recipes> {
  const file: Recipes = { byName: new Map(), shared: [], variables: new Map(), usual: '' };
  let open: Recipe[] = [];
  for await (const line of partsOf(text.replace(/\\\r?\n/g, ' '))) {
    if (/^\s*(#(?!!)|$)/.test(line) || line.startsWith('.PHONY:')) continue;
    const isBody = open.length > 0 && (tool === 'make' ? /^\t/ : /^\s/).test(line);
    const [, variable, value = ''] = (!isBody && ASSIGNMENT.exec(line)) || [];
    const [, targets, after = ''] = (!isBody && !variable && HEADING.exec(line)) || [];
    if (targets) {
      const names = targets.trim().split(/\s+/, tool === 'just' ? 1 : 100);
      open = names.map((name) => file.byName.get(name) ?? { lines: [], needs: [], commands: [] });
      names.forEach((name, index) => file.byName.set(name, open[index]!));
      file.usual ||= names.find((name) => !/^\.|%/.test(name)) ?? '';
    } else if (!isBody) {
      if (variable) file.variables.set(variable, value.replace(/^(["'])(.*)\1$/, '$2'));
      file.shared.push(line);
      continue;
    }
    const [needs = '', ...commands] = isBody ? ['', line] : after.split('#')[0]!.split(';');
    for (const recipe of open) {
      recipe.lines.push(line);
      recipe.needs.push(...needs.split(/\s+/, 1000).filter(Boolean));
      recipe.commands.push(...commands.map((command) => command.replace(/^[\s@+-]+/, '')));
    }
  }
  file.usual = file.variables.get('.DEFAULT_GOAL') ?? file.usual;
  return file;
}

/** Fills in the variables that the file itself sets. */
export function expand(text: string, { variables }: Recipes): string {
  for (let depth = 0; depth < 3; depth++) {
    text = text
      .slice(0, 4000)
      .replace(/\$[({](\w+)[)}]|\{\{ ?(\w+) ?\}\}/g, (whole, make?: string, just?: string) =>
        make === 'MAKE' ? 'make' : (variables.get(make ?? just!)?.slice(0, 1000) ?? whole),
      );
  }
  return text;
}
