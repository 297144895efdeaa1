import type { Repo, Token, User } from './model.ts';
import { notFound, Refusal } from './replies.ts';
import type { World } from './world.ts';

export const hasScopes = (token: Token) => token.kind === 'classic' || token.kind === 'oauth';

/** The secret in an Authorization header of any of the three forms. */
export function secretIn(header = ''): string | null {
  const [scheme = '', value] = header.split(' ');
  if (!value) return null;
  if (scheme.toLowerCase() !== 'basic') return value;
  const [name, password] = Buffer.from(value, 'base64').toString().split(':');
  return password || name || null;
}

export function authenticate(world: World, header?: string): Token | null {
  if (!header) return null;
  const token = world.tokens.get(secretIn(header) ?? '');
  if (!token || token.expiresAt <= world.now()) throw new Refusal(401, 'Bad credentials');
  return token;
}

export const userWrites = (repo: Repo, user: User) =>
  ['admin', 'maintain', 'write'].includes(repo.roles.get(user) ?? '');

/** Whether the account may change the repository, whatever this token of it may do. */
export const actorWrites = (repo: Repo, token: Token) =>
  token.kind === 'app' ? token.reaches(repo) : userWrites(repo, token.user);

export function sees(token: Token | null, repo: Repo): boolean {
  if (!repo.private) return true;
  if (!token || (token.kind !== 'app' && !repo.roles.has(token.user))) return false;
  return hasScopes(token) ? token.scopes.includes('repo') : token.reaches(repo);
}

/** `needs` names a fine-grained permission, or several with `|` where any one will do. */
export function permits(token: Token | null, repo: Repo, needs: string, level: 'read' | 'write'): boolean {
  if (level === 'read' && !repo.private && needs !== 'administration') return true;
  if (!token || !sees(token, repo)) return false;
  if (hasScopes(token)) return token.scopes.includes('repo') || token.scopes.includes('public_repo');
  const granted = (name: string) =>
    name === 'metadata' || [level, 'write'].includes(token.permissions[name]!);
  return token.reaches(repo) && needs.split('|').some(granted);
}

export const inaccessible = (token: Token) =>
  `Resource not accessible by ${token.kind === 'app' ? 'integration' : 'personal access token'}`;

export function demand(token: Token | null, repo: Repo, needs: string, level: 'read' | 'write'): void {
  if (!sees(token, repo)) throw notFound();
  if (!permits(token, repo, needs, level)) {
    if (!token) throw new Refusal(401, 'Requires authentication');
    if (hasScopes(token)) throw notFound();
    const accepted = needs.split('|').map((name) => `${name}=${level}`);
    throw new Refusal(403, inaccessible(token), {}, { 'x-accepted-github-permissions': accepted.join('; ') });
  }
  if (level === 'write' && repo.archived) throw new Refusal(403, 'Repository was archived so is read-only.');
}

/** Why the token may not change a workflow, with `%s` for the file, or null if it may. */
export function workflowRefusal(token: Token): string | null {
  if (hasScopes(token) ? token.scopes.includes('workflow') : token.permissions.workflows) return null;
  const who =
    { app: 'a GitHub App', oauth: 'an OAuth App' }[token.kind as string] ?? 'a Personal Access Token';
  const lacks = token.kind === 'app' ? '`workflows` permission' : '`workflow` scope';
  return `refusing to allow ${who} to create or update workflow \`%s\` without ${lacks}`;
}

export function association(repo: Repo, user: User): string {
  if (user === repo.owner) return 'OWNER';
  if (repo.roles.get(user) === 'admin' && repo.owner.type === 'Organization') return 'MEMBER';
  return repo.roles.has(user) ? 'COLLABORATOR' : 'NONE';
}
