import { isDeepStrictEqual } from 'node:util';
import { parseManifest, parseToml, tableOf, type Table } from '../tables.ts';
import { partsOf } from '../pace.ts';
import { DEPENDENCY_KEYS } from '../path-rules.ts';

// Each function gives a file with its dependencies' versions blanked, or null if it cannot be read.
// Two files differ in nothing but those versions when what is left of them is equal.

export const BLANK = '\0';
/** Numbers and operators: never a tag, a URL, a path, an alias or the name of an archive. */
const RANGE = /^(?!.*\.(tgz|tar))[\^~<>=! v]{0,5}\d[\w.+*^~<>=!|, -]{0,200}$/i;

export function isRange(value: unknown): value is string {
  return typeof value === 'string' && RANGE.test(value);
}

function mapValues(table: unknown, change: (value: unknown, key: string) => unknown): Table {
  return Object.fromEntries(Object.entries(tableOf(table)).map(([key, value]) => [key, change(value, key)]));
}

function blankNpmSpec(spec: unknown): unknown {
  if (typeof spec !== 'string') return spec;
  const [alias = ''] = /^npm:@?[^@]+@/.exec(spec) ?? [];
  return isRange(spec.slice(alias.length)) ? alias + BLANK : spec;
}

export function blankDependencies(manifest: Table): Table {
  return mapValues(manifest, (value, key) =>
    DEPENDENCY_KEYS.includes(key) ? mapValues(value, blankNpmSpec) : value,
  );
}

export function packageJson(text: string): unknown {
  const manifest = parseManifest(text);
  return manifest && blankDependencies(manifest);
}

const REQUIREMENT =
  /^([A-Za-z0-9][\w.-]{0,100}(?:\[[\w, .-]{0,200}\])?) ?(\(?[<>=!~][\w.+*<>=!~, -]{1,200}\)?)(?=$|[;#\\])/;

function blankRequirement(requirement: string): string {
  return /\.(whl|zip|tar|tgz)/i.test(requirement)
    ? requirement
    : requirement.replace(REQUIREMENT, `$1${BLANK}`);
}

const PYTHON_LISTS =
  /^(project\.(dependencies|optional-dependencies\.[^.]+)|dependency-groups\.[^.]+|build-system\.requires|tool\.uv\.dev-dependencies)$/;
const POETRY_VERSIONS = /^tool\.poetry\.(group\.[^.]+\.)?(dev-)?dependencies\.(?!python$)[^.]+(\.version)?$/;
const CARGO_VERSIONS = /^(workspace\.|target\.[^.]+\.)?(dev-|build-)?dependencies\.[^.]+(\.version)?$/;

function blankToml(text: string, blank: (value: string, place: string) => string): unknown {
  const walk = (value: unknown, keys: string[]): unknown => {
    if (typeof value === 'string') return blank(value, keys.join('.'));
    if (Array.isArray(value)) return value.map((item) => walk(item, keys));
    if (typeof value !== 'object' || value instanceof Date) return value;
    return mapValues(value, (inner, key) => walk(inner, [...keys, key.replaceAll('.', '_')]));
  };
  const table = parseToml(text);
  return table && { table: walk(table, []), comments: text.match(/#.*/g) };
}

export function pyproject(text: string): unknown {
  return blankToml(text, (value, place) => {
    if (PYTHON_LISTS.test(place)) return blankRequirement(value);
    return POETRY_VERSIONS.test(place) && isRange(value) ? BLANK : value;
  });
}

export function cargoToml(text: string): unknown {
  return blankToml(text, (value, place) => (CARGO_VERSIONS.test(place) && isRange(value) ? BLANK : value));
}

const LONGEST_LINE = 1000;

/** `blank` gives null for a line that may come and go with a version. */
function byLine(blank: (line: string) => string | null): (text: string) => Promise<string> {
  return async (text) => {
    const kept: string[] = [];
    for await (const line of partsOf(text)) {
      const left = line.length > LONGEST_LINE ? line : blank(line);
      if (left !== null) kept.push(left);
    }
    return kept.join('\n');
  };
}

export const requirements = byLine((line) =>
  /^ +(--hash=sha\d+:[0-9a-f]+( \\)?|# (via( [\w./ -]+)?| {2}[\w./ -]+))$/.test(line)
    ? null
    : blankRequirement(line),
);

/** A `replace` line holds `=>`, so it is never blanked. */
export const goMod = byLine((line) => {
  if (/^(require |\t)[\w.~/-]+ v\d[\w.+-]* \/\/ indirect$/.test(line)) return null;
  return line.replace(/^((?:require |\t)[\w.~/-]+) v\d[\w.+-]*$/, `$1 ${BLANK}`);
});

export const gemfile = byLine((line) =>
  line.replace(
    /^(\s*(?:gem|\w+\.add_\w*dependency)[ (]["'][\w.-]+["'])(?:, ?["'][~<>=! ]*\d[\w.]*["'])+/,
    `$1${BLANK}`,
  ),
);

/** A pinned commit may only give way to another, and a release's tag to another. */
export const workflow = byLine((line) =>
  line.replace(
    /^( *(?:- +)?uses: +["']?\w[\w./-]*@)(?:([0-9a-f]{40})|v?\d{1,4}(?:\.\d+){0,3})(["']?)(?: +# ?(?:tag=)?v?\d[\w.-]*)?$/,
    (_, action: string, commit: string | undefined, quote: string) =>
      `${action}${BLANK}${commit ? 'commit' : 'tag'}${quote}`,
  ),
);

export const dockerfile = byLine((line) => {
  const [, image, tag = '', digest, stage = ''] =
    /^(FROM (?:--platform=\S+ )?(?:[\w.:-]+\/)*[\w.-]+)(:[\w.-]+)?(@sha256:[0-9a-f]{64})?( AS [\w.-]+)?$/i.exec(
      line,
    ) ?? [];
  return image ? [image, tag.replace(/\d+(\.\d+)*/g, BLANK), digest && 'digest', stage].join(BLANK) : line;
});

export function sameWhenBlanked(
  blank: (text: string) => unknown,
): (before: string, after: string) => Promise<boolean> {
  return async (before, after) => {
    const old: unknown = await blank(before);
    return old !== null && isDeepStrictEqual(old, await blank(after));
  };
}
