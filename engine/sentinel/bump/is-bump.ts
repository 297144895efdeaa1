import type { ChangedFile } from '../changed-file.ts';
import { DOCKERFILE, MANIFEST, REQUIREMENTS, isWorkflow } from '../paths.ts';
import { LINK_MODE } from '../tree.ts';
import { onlyVersionsMove } from './lock.ts';
import * as manifests from './manifests.ts';
import { readNpmLock } from './npm-lock.ts';
import { readGemfileLock, readGoSum, readPnpmLock, readTomlLock, readYarnLock } from './text-locks.ts';

const { sameWhenBlanked } = manifests;

const FORMATS: [Pick<RegExp, 'test'>, (before: string, after: string) => Promise<boolean>][] = [
  [MANIFEST, sameWhenBlanked(manifests.packageJson)],
  [/(^|\/)(package-lock|npm-shrinkwrap)\.json$/, onlyVersionsMove(readNpmLock)],
  [/(^|\/)yarn\.lock$/, onlyVersionsMove(readYarnLock)],
  [/(^|\/)pnpm-lock\.yaml$/, onlyVersionsMove(readPnpmLock)],
  [REQUIREMENTS, sameWhenBlanked(manifests.requirements)],
  [/(^|\/)pyproject\.toml$/, sameWhenBlanked(manifests.pyproject)],
  [/(^|\/)cargo\.toml$/, sameWhenBlanked(manifests.cargoToml)],
  [/(^|\/)(cargo|uv|poetry)\.lock$/, onlyVersionsMove(readTomlLock)],
  [/(^|\/)go\.mod$/, sameWhenBlanked(manifests.goMod)],
  [/(^|\/)go\.sum$/, onlyVersionsMove(readGoSum)],
  [/(^|\/)gemfile$|\.gemspec$/, sameWhenBlanked(manifests.gemfile)],
  [/(^|\/)gemfile\.lock$/, onlyVersionsMove(readGemfileLock)],
  [DOCKERFILE, sameWhenBlanked(manifests.dockerfile)],
  [{ test: isWorkflow }, sameWhenBlanked(manifests.workflow)],
];

/** Whether the edit changes nothing but the versions of dependencies that were there already. */
export async function bumpsVersions({ name, before, after, added }: ChangedFile): Promise<boolean> {
  if (!before?.text || !after?.text || added.length === 0) return false;
  if (before.name !== after.name || before.mode !== after.mode || after.mode === LINK_MODE) return false;
  // Not every tool ends a line at a lone carriage return.
  if (/\r(?!\n)/.test(after.text)) return false;
  const [, isBump] = FORMATS.find(([names]) => names.test(name)) ?? [];
  return (await isBump?.(before.text, after.text)) ?? false;
}
