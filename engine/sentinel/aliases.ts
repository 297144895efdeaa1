import { posix } from 'node:path';
import { pace } from './pace.ts';
import { AGENT_INSTRUCTIONS } from './paths.ts';
import { within, type Tree } from './tree.ts';

const MOST_IMPORTS = 500;

/** A file is also what any symbolic link to it, or to a folder above it, is called. */
export async function aliasesIn(tree: Tree): Promise<(name: string) => string[]> {
  const linksTo = new Map<string, string[]>();
  for (const link of tree.links.keys()) {
    await pace();
    const target = tree.follow(link);
    if (!linksTo.get(target)?.push(link)) linksTo.set(target, [link]);
  }
  return (name) => {
    const parts = name.split('/');
    return parts.flatMap((_, at) =>
      (linksTo.get(parts.slice(0, at + 1).join('/')) ?? []).map((link) =>
        posix.join(link, ...parts.slice(at + 1)),
      ),
    );
  };
}

/** The files that agents' instructions take in with `@path`. */
export async function importedInstructions(tree: Tree): Promise<Set<string>> {
  const imported = new Set<string>();
  const sources = (await tree.matching(AGENT_INSTRUCTIONS)).filter(({ name }) => name.endsWith('.md'));
  await tree.blobs.load(sources.map(({ id }) => id));
  for (const { name, id } of sources) {
    for (const [, path] of ((await tree.blobs.text(id)) ?? '').matchAll(/(?<!\S)@([\w./-]{1,200})/g)) {
      await pace();
      const entry = tree.file(within(posix.dirname(name), path!));
      if (!entry || imported.has(entry.name)) continue;
      imported.add(entry.name);
      if (imported.size < MOST_IMPORTS) sources.push(entry);
    }
  }
  return imported;
}
