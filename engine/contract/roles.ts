import { ROLES, type Role, type Settings } from './settings.ts';

export type BuiltInRole = (typeof ROLES)[number];

export function isBuiltInRole(role: Role): role is BuiltInRole {
  return (ROLES as readonly string[]).includes(role);
}

/** The built-in roles, then the owner's. */
export function roleNames({ agents }: Pick<Settings, 'agents'>): Role[] {
  return [...new Set([...ROLES, ...Object.keys(agents)])].filter((role) => role !== 'defaults');
}
