import { isAbsolute } from 'node:path';
import { difference } from 'es-toolkit';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { SkepError } from '../contract/errors.ts';
import { GATEWAY_PRESETS } from '../contract/gateways.ts';
import { FALLBACK_ROLE, roleData } from '../contract/levels.ts';
import { BUILT_IN_RECIPES } from '../contract/recipes.ts';
import { isBuiltInRole, roleNames } from '../contract/roles.ts';
import {
  BUILT_IN_BACKENDS,
  LOCAL_FORGE,
  PRACTICE_BACKEND,
  settingsSchema,
  type Settings,
} from '../contract/settings.ts';
import { expandTilde } from './home.ts';

interface Problem {
  path: PropertyKey[];
  message: string;
}

function noSuch(thing: string, name: string, known: string[]): string {
  return `No ${thing} is named "${name}". Known: ${known.join(', ') || 'none'}`;
}

function* backendProblems(settings: Settings): Generator<Problem> {
  const known = [
    ...new Set([...Object.keys({ ...BUILT_IN_BACKENDS, ...settings.backends }), PRACTICE_BACKEND]),
  ];
  const uses = [
    ...Object.entries(settings.agents).map(([role, { backend }]) => ({ path: ['agents', role], backend })),
    ...settings.repos.map(({ backend }, index) => ({ path: ['repos', index], backend })),
  ];
  for (const { path, backend } of uses) {
    if (backend === undefined || known.includes(backend)) continue;
    yield { path: [...path, 'backend'], message: noSuch('backend', backend, known) };
  }
  for (const [role, { fallback = [] }] of Object.entries(settings.agents))
    for (const backend of difference(fallback, known))
      yield { path: ['agents', role, 'fallback'], message: noSuch('backend', backend, known) };
  const tokens = Object.values(settings.forges).flatMap((forge) => [
    forge.token_env,
    forge.kind === 'github' && forge.app_key_env,
  ]);
  const forgeToken = (path: string[], name: string): Problem => ({
    path,
    message: `${name} is a forge token, which no agent may hold`,
  });
  for (const [id, { kind, url, key_env }] of Object.entries(settings.gateways)) {
    if (key_env && tokens.includes(key_env)) yield forgeToken(['gateways', id, 'key_env'], key_env);
    if (!url && !GATEWAY_PRESETS[kind].url)
      yield { path: ['gateways', id, 'url'], message: 'This kind of gateway needs an address' };
  }
  const gateways = Object.keys(settings.gateways);
  for (const [id, backend] of Object.entries(settings.backends)) {
    if (backend.kind !== 'command' && backend.gateway !== undefined && !gateways.includes(backend.gateway))
      yield { path: ['backends', id, 'gateway'], message: noSuch('gateway', backend.gateway, gateways) };
    if (id === PRACTICE_BACKEND)
      yield { path: ['backends', id], message: `"${id}" is built in; pick another name` };
    const token = backend.pass_env.find((name) => tokens.includes(name));
    if (token) yield forgeToken(['backends', id, 'pass_env'], token);
  }
}

function* roleProblems({ agents }: Settings): Generator<Problem> {
  const known = roleNames({ agents }).filter((role) => isBuiltInRole(role) || agents[role]?.prompt);
  if (agents.defaults?.prompt)
    yield {
      path: ['agents', 'defaults', 'prompt'],
      message: 'A prompt belongs to one role, such as scanner',
    };
  for (const role of difference(roleNames({ agents }), known)) {
    const message = `${noSuch('role', role, known)}. A role of your own needs a \`prompt\``;
    yield { path: ['agents', role], message };
  }
}

/** A key that would be read by nothing is an error, since whoever wrote it expects something of it. */
function* dutyProblems({ agents }: Settings): Generator<Problem> {
  for (const [role, own] of Object.entries(agents)) {
    const duty = roleData(role)?.duty;
    if (duty === 'code' && Object.keys(own).length > 0)
      yield { path: ['agents', role], message: 'It is part of Skep itself, and has no settings' };
    if (own.survey_cadence && role !== FALLBACK_ROLE)
      yield {
        path: ['agents', role, 'survey_cadence'],
        message: `Only ${FALLBACK_ROLE} has this. Another role's surveys follow its \`cadence\``,
      };
    if (own.cadence && duty !== 'queue' && duty !== 'survey')
      yield {
        path: ['agents', role, 'cadence'],
        message: 'A cadence belongs to one role that works unasked, such as scanner',
      };
  }
}

function* repoProblems({ repos, forges, recipes }: Settings): Generator<Problem> {
  if (LOCAL_FORGE in forges)
    yield { path: ['forges', LOCAL_FORGE], message: '"local" is built in; pick another name' };
  const known = [...Object.keys(forges), LOCAL_FORGE];
  const knownRecipes = Object.keys({ ...BUILT_IN_RECIPES, ...recipes });
  for (const [index, repo] of repos.entries()) {
    const at = (key: string, message: string): Problem => ({ path: ['repos', index, key], message });
    const local = repo.forge === LOCAL_FORGE;
    if (repos.findIndex(({ name }) => name.toLowerCase() === repo.name.toLowerCase()) < index) {
      yield at('name', `${repo.name} is listed twice`);
    }
    if (!known.includes(repo.forge)) yield at('forge', noSuch('forge', repo.forge, known));
    if (local && !repo.path)
      yield at('forge', 'Name its forge, or give `path` for a folder on this computer');
    if (local && repo.path && !isAbsolute(expandTilde(repo.path))) yield at('path', 'Expected a full path');
    if (!local && repo.path) yield at('path', 'Only a repository on the local forge has a path');
    for (const recipe of difference(Object.keys(repo.schedules), knownRecipes))
      yield { path: ['repos', index, 'schedules', recipe], message: noSuch('recipe', recipe, knownRecipes) };
  }
}

/** The offset of the deepest part of the path that is in the file. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

/** Throws an error that names the line of each problem. */
export function parseSettings(text: string): Settings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const line = (offset: number): string => `skep.yaml, line ${lineCounter.linePos(offset).line}`;
  if (text.includes('\0')) throw new SkepError('invalid', 'skep.yaml is not UTF-8 text. Save it as UTF-8.');
  const [syntax] = document.errors;
  if (syntax)
    throw new SkepError(
      'invalid',
      `${line(syntax.pos[0])}: This is not valid YAML. Check its indentation, quotes and brackets. (${syntax.message})`,
    );

  const parsed = settingsSchema.safeParse(document.toJS() ?? {});
  const problems: Problem[] = parsed.success
    ? [
        ...repoProblems(parsed.data),
        ...backendProblems(parsed.data),
        ...roleProblems(parsed.data),
        ...dutyProblems(parsed.data),
      ]
    : parsed.error.issues.flatMap((issue) =>
        issue.code === 'unrecognized_keys'
          ? issue.keys.map((key) => ({ path: [...issue.path, key], message: 'Skep has no such setting' }))
          : [issue],
      );
  if (parsed.success && problems.length === 0) return parsed.data;
  const lines = problems.map(({ path, message }) =>
    [line(offsetOf(document, path)), path.join('.'), message].filter(Boolean).join(': '),
  );
  throw new SkepError('invalid', lines.join('\n'));
}
