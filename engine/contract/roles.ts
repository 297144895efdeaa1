import { ROLE_DATA, roleData } from './levels.ts';
import type { Role, Settings } from './settings.ts';

export type BuiltInRole = keyof typeof ROLE_DATA;

export function isBuiltInRole(role: Role): role is BuiltInRole {
  return roleData(role) !== undefined;
}

/** The built-in roles, then the owner's. */
export function roleNames({ agents }: Pick<Settings, 'agents'>): Role[] {
  return [...new Set([...Object.keys(ROLE_DATA), ...Object.keys(agents)])].filter(
    (role) => role !== 'defaults',
  );
}
