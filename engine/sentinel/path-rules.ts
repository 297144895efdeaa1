import { isDeepStrictEqual } from 'node:util';
import { SUBMODULE_MODE } from '../git/objects.ts';
import { isUnread, linesWhere, type ChangedFile, type Finding } from './changed-file.ts';
import { lineOfKey, parseManifest, tableOf } from './tables.ts';
import { AGENT_INSTRUCTIONS, HOOKS, MANIFEST, OWNERS, POLICY, SCANNERS, sensitiveKind } from './paths.ts';
import { LINK_MODE } from './tree.ts';

/** The scripts that a package manager runs unasked when it installs. */
export const INSTALL_SCRIPTS = [
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];
const PUBLISH_SCRIPTS = ['prepublishOnly', 'prepack', 'postpack', 'publish', 'postpublish'];
export const DEPENDENCY_KEYS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
];

const inScripts = (names: string[]): string[][] => names.map((name) => ['scripts', name]);
const atTop = (names: string[]): string[][] => names.map((name) => [name]);

/** The rest of a package.json, such as its version or its exports, is as ordinary as any source file. */
const MANIFEST_PARTS: [detail: string, keys: string[][]][] = [
  ['It changes a script that runs when the package is installed.', inScripts(INSTALL_SCRIPTS)],
  ['It changes how the package is published.', [...inScripts(PUBLISH_SCRIPTS), ['publishConfig']]],
  ['It changes the dependencies.', atTop(DEPENDENCY_KEYS)],
  [
    'It changes how dependencies are installed.',
    atTop([
      'overrides',
      'resolutions',
      'pnpm',
      'packageManager',
      'workspaces',
      'bundleDependencies',
      'bundledDependencies',
      'allowScripts',
      'trustedDependencies',
      'patchedDependencies',
      'dependenciesMeta',
      'catalog',
      'catalogs',
    ]),
  ],
  ['It changes git hooks.', atTop(['husky', 'simple-git-hooks', 'pre-commit', 'gitHooks'])],
];

function namesOf({ name, before }: ChangedFile): string[] {
  return before ? [name, before.name] : [name];
}

function verb({ before, after }: ChangedFile): string {
  if (!before || !after) return after ? 'adds' : 'deletes';
  return before.name === after.name ? 'changes' : 'renames';
}

interface Places {
  isListed: (path: string) => boolean;
  isIgnored: (path: string) => boolean;
  /** Names that several paths fold to. */
  clashes: Set<string>;
}

export function sensitivePath(file: ChangedFile, { isListed, isIgnored, clashes }: Places): Finding[] {
  const { after } = file;
  const names = namesOf(file).filter((name) => !isIgnored(name));
  if (names.length === 0) return [];
  if (names.some((name) => isListed(name)))
    return [{ detail: `It ${verb(file)} a path that you listed as sensitive.` }];
  if (after && clashes.has(file.name))
    return [{ detail: 'Another file has this name but for its case or spelling, and may be overwritten.' }];
  // What these lead to is not in the change, so no rule can look at it.
  if (after?.mode === LINK_MODE) return [{ detail: `It ${verb(file)} a symbolic link.` }];
  if (after?.mode === SUBMODULE_MODE) return [{ detail: `It ${verb(file)} a submodule.` }];
  const kind = names.map(sensitiveKind).find(Boolean);
  return kind ? (manifestFindings(file) ?? [{ detail: `It ${verb(file)} ${kind}.` }]) : [];
}

/** Null unless this is an edit of a package.json that can be read. */
function manifestFindings({ name, before, after }: ChangedFile): Finding[] | null {
  if (!MANIFEST.test(name) || !after?.text || before?.name !== name || before.mode !== after.mode)
    return null;
  const { text } = after;
  const [old, now] = [parseManifest(before.text), parseManifest(text)];
  if (!old || !now) return null;
  const at = (table: unknown, keys: string[]): unknown =>
    keys.reduce((value, key) => tableOf(value)[key], table);
  return MANIFEST_PARTS.flatMap(([detail, parts]) => {
    const changed = parts.find((keys) => !isDeepStrictEqual(at(old, keys), at(now, keys)));
    return changed ? [{ detail, line: lineOfKey(text, ...changed) }] : [];
  });
}

export async function ownerSelfNomination(file: ChangedFile, author: string): Promise<Finding[]> {
  if (!OWNERS.test(file.name) || !file.after || !author) return [];
  if (isUnread(file)) return [{ detail: 'This list of owners is too large to check.' }];
  const login = new RegExp(`(?<![\\w-])${RegExp.escape(author)}(?![\\w-])`, 'i');
  const [line] = await linesWhere(file.added, (text) => login.test(text));
  return line ? [{ detail: 'It names its own author as an owner.', line: line.number }] : [];
}

export function securityPolicyEdit(file: ChangedFile): Finding[] {
  const kinds: [string, RegExp][] = [
    ['the security policy', POLICY],
    ['the settings of a scanner or of branch rules', SCANNERS],
    ['a git hook', HOOKS],
  ];
  const [kind] = kinds.find(([, pattern]) => namesOf(file).some((name) => pattern.test(name))) ?? [];
  return kind ? [{ detail: `It ${verb(file)} ${kind}.` }] : [];
}

export function agentInstructions(file: ChangedFile, imported: Set<string>): Finding[] {
  if (!namesOf(file).some((name) => AGENT_INSTRUCTIONS.test(name) || imported.has(name))) return [];
  return [{ detail: `It ${verb(file)} a file that instructs or configures coding agents.` }];
}
