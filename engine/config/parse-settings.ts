import { isAbsolute } from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { SkepError } from '../contract/errors.ts';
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
    yield {
      path: [...path, 'backend'],
      message: `No backend is named "${backend}". Known: ${known.join(', ')}`,
    };
  }
  const tokens = Object.values(settings.forges).flatMap((forge) => [
    forge.token_env,
    forge.kind === 'github' && forge.app_key_env,
  ]);
  for (const [id, backend] of Object.entries(settings.backends)) {
    if (id === PRACTICE_BACKEND)
      yield { path: ['backends', id], message: `"${id}" is built in; pick another name` };
    const token = backend.pass_env.find((name) => tokens.includes(name));
    if (token)
      yield {
        path: ['backends', id, 'pass_env'],
        message: `${token} is a forge token, which no agent may hold`,
      };
  }
}

function* repoProblems({ repos, forges }: Settings): Generator<Problem> {
  if (LOCAL_FORGE in forges)
    yield { path: ['forges', LOCAL_FORGE], message: '"local" is built in; pick another name' };
  const known = [...Object.keys(forges), LOCAL_FORGE];
  for (const [index, repo] of repos.entries()) {
    const at = (key: string, message: string): Problem => ({ path: ['repos', index, key], message });
    const local = repo.forge === LOCAL_FORGE;
    if (repos.findIndex(({ name }) => name.toLowerCase() === repo.name.toLowerCase()) < index) {
      yield at('name', `${repo.name} is listed twice`);
    }
    if (!known.includes(repo.forge))
      yield at('forge', `No forge is named "${repo.forge}". Known: ${known.join(', ')}`);
    if (local && !repo.path)
      yield at('forge', 'Name its forge, or give `path` for a folder on this computer');
    if (local && repo.path && !isAbsolute(expandTilde(repo.path))) yield at('path', 'Expected a full path');
    if (!local && repo.path) yield at('path', 'Only a repository on the local forge has a path');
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
    ? [...repoProblems(parsed.data), ...backendProblems(parsed.data)]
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
