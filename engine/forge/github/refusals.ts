import { z } from 'zod';
import { ForgeError, type ForgeFailure } from '../forge.ts';
import { accessLackedBy, Refusal } from '../refusal.ts';
import type { ServerOptions } from '../server.ts';
import type { Answer } from './answer.ts';

type Asker = Pick<ServerOptions, 'settings' | 'credential'>;

const MAX_WORDS_LENGTH = 500;

const detail = z.object({
  message: z.string().optional(),
  field: z.string().optional(),
  code: z.string().optional(),
});
const complaint = z.object({
  message: z.string().optional(),
  errors: z.array(z.union([z.string(), detail])).catch([]),
  details: detail.optional(),
});

/** What GitHub said, or nothing if the reply is not one of its errors. */
function wordsOf(data: unknown): string {
  const said = complaint.safeParse(data).data;
  const errors = (said?.errors ?? []).map((error) =>
    typeof error === 'string' ? error : (error.message ?? `${error.field} is ${error.code}`),
  );
  return [said?.message, said?.details?.message, ...errors]
    .filter(Boolean)
    .join(': ')
    .slice(0, MAX_WORDS_LENGTH);
}

export function scopeRemedy({ settings, credential }: Asker, scope: string): string {
  return settings.auth === 'gh' && !settings.token_env
    ? `Run: gh auth refresh --hostname ${new URL(settings.url).host} --scopes ${scope}`
    : `Add the ${scope} scope to the token from ${credential.source} at ${settings.url}/settings/tokens.`;
}

export function permissionRemedy({ settings, credential }: Asker, permission: string): string {
  return credential.app
    ? `Give the GitHub App the permission ${permission} at ${settings.url}/settings/apps, then accept the change on its installation.`
    : `Give the token from ${credential.source} the permission ${permission}, and access to the repository, at ${settings.url}/settings/personal-access-tokens.`;
}

export const CHECKS_REMEDY =
  'A fine-grained token cannot use the Checks API on private repositories. Sign in with gh, a classic token with the repo scope, or a GitHub App.';

export const WORKFLOW_SCOPE = 'the workflow scope';

/** Names the permission that a 403 or 404 lacks, and its remedy, where its headers or words show one. */
function lackOf(
  asker: Asker,
  url: string,
  { status, headers }: Answer,
  words: string,
): { name: string; advice: string } | null {
  const sso = String(headers['x-github-sso'] ?? '');
  if (sso.startsWith('required') || /SAML enforcement/.test(words)) {
    const page = /url=(https?:\S+)/.exec(sso)?.[1] ?? `${asker.settings.url}/settings/tokens`;
    return {
      name: "the organisation's single sign-on",
      advice: `The organisation requires single sign-on (SSO). Authorise the token from ${asker.credential.source} for it at ${page}`,
    };
  }
  if (/`?workflows?`? (scope|permission)/.test(words))
    return { name: WORKFLOW_SCOPE, advice: workflowLack(asker) };
  if (/not accessible by/.test(words)) {
    if (/\/check-runs/.test(url) && !asker.credential.app)
      return { name: 'the Checks API', advice: CHECKS_REMEDY };
    const wanted = String(headers['x-accepted-github-permissions'] ?? '')
      .split(';')[0]!
      .replaceAll('=', ': ');
    return {
      name: wanted ? `the permission "${wanted}"` : 'a permission',
      advice: `A permission is missing. ${permissionRemedy(asker, wanted || 'that this needs')}`,
    };
  }
  const scopes = scopesOf(headers);
  if (status === 403 && scopes && !scopes.includes('repo') && !scopes.includes('public_repo')) {
    return {
      name: 'the repo scope',
      advice: `The token lacks the repo scope. ${scopeRemedy(asker, 'repo')}`,
    };
  }
  return null;
}

/** Null for a token that has permissions instead of scopes. */
export function scopesOf(headers: Answer['headers']): string[] | null {
  const listed = headers['x-oauth-scopes'];
  return listed === undefined ? null : String(listed).split(/,\s*/);
}

export function workflowLack(asker: Asker): string {
  const remedy = asker.credential.app
    ? permissionRemedy(asker, 'workflows: write')
    : `A fine-grained token needs the permission workflows: write. For any other: ${scopeRemedy(asker, 'workflow')}`;
  return `Changing .github/workflows needs the workflow scope. ${remedy}`;
}

export function refusal(
  asker: Asker,
  request: { url: string; repo: string | null },
  answer: Answer,
): ForgeError {
  const { url } = asker.settings;
  const { source } = asker.credential;
  const { status } = answer;
  const words = wordsOf(answer.data);
  const reason = words ? `: ${words.replace(/\.$/, '')}.` : ` (HTTP ${status}).`;
  const where = request.repo ? ` in ${request.repo}` : '';
  const refuse = (failure: ForgeFailure, message: string, lacks?: string): Refusal =>
    new Refusal(failure, message, status, words, lacks);

  if (status >= 500 || status === 408)
    return refuse('unreachable', `${url} answered with a server error${reason}`);
  if (status === 401) {
    return refuse(
      'unauthorized',
      `${url} does not accept the token from ${source}. It is wrong, expired or revoked: sign in again.`,
    );
  }
  if (!words && status !== 409 && status !== 413) return notGitHub(url, `it answered HTTP ${status}`);
  const lack = status === 403 || status === 404 ? lackOf(asker, request.url, answer, words) : null;
  if (lack) return refuse('unauthorized', `${url} refused the request${where}. ${lack.advice}`, lack.name);
  if (status === 403)
    return refuse(
      'unauthorized',
      `The account of the token from ${source} may not do that${where}${reason}`,
      accessLackedBy(request.repo, words),
    );
  if (status === 404 && request.repo) {
    // GitHub hides a private repository from a token that may not see it.
    const remedy =
      scopesOf(answer.headers)?.includes('repo') === false
        ? `If it is private, the token lacks the repo scope. ${scopeRemedy(asker, 'repo')}`
        : `Check its name, and that the token from ${source} may see it.`;
    return refuse('missing', `The repository ${request.repo} was not found at ${url}. ${remedy}`);
  }
  return refuse(
    status === 404 || status === 410 ? 'missing' : 'rejected',
    `${url} refused the request${where}${reason}`,
  );
}

export function notGitHub(url: string, evidence: string): ForgeError {
  return new ForgeError(
    'rejected',
    `${url} does not look like a GitHub server: ${evidence}. Set the forge's url to the address of its home page.`,
  );
}
