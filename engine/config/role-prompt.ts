import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SkepError } from '../contract/errors.ts';
import { roleData } from '../contract/levels.ts';
import type { Outcome } from '../contract/recipes.ts';
import { isBuiltInRole, roleNames } from '../contract/roles.ts';
import type { Role, Settings } from '../contract/settings.ts';
import type { Installation } from './installation.ts';

async function readPrompt({ resources }: Installation, name: string): Promise<string> {
  return (await readFile(join(resources, 'prompts', `${name}.md`), 'utf8')).trim();
}

/** Null for a role that the owner has added. */
export async function builtInPrompt(installation: Installation, role: Role): Promise<string | null> {
  return isBuiltInRole(role) ? readPrompt(installation, role) : null;
}

/** A role that an agent can take. */
export function requireRole({ agents }: Settings, role: Role): void {
  if (roleData(role)?.duty === 'code')
    throw new SkepError(
      'refused',
      `The ${role} is part of Skep itself, so it has no runs or settings. Pick another role.`,
    );
  const known = roleNames({ agents });
  if (!known.includes(role))
    throw new SkepError('not-found', `There is no role "${role}". There are: ${known.join(', ')}.`);
}

/** The role's own words, which the owner may replace, and then how work is handed in, which they may not. */
export async function rolePrompt(
  installation: Installation,
  settings: Settings,
  role: Role,
  outcome: Outcome,
): Promise<string> {
  requireRole(settings, role);
  const parts = await Promise.all([
    settings.agents[role]?.prompt ?? builtInPrompt(installation, role),
    readPrompt(installation, `shared/${outcome}`),
    readPrompt(installation, 'shared/tools'),
  ]);
  return parts.join('\n\n');
}
