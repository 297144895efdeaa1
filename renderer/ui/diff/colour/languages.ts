import type { LanguageFn } from 'highlight.js';

/** For each language, the file names or extensions that mean it, and its grammar. */
export const LANGUAGES = {
  bash: ['sh bash zsh', () => import('highlight.js/lib/languages/bash')],
  c: ['c h', () => import('highlight.js/lib/languages/c')],
  clojure: ['clj cljs edn', () => import('highlight.js/lib/languages/clojure')],
  cmake: ['cmake cmakelists.txt', () => import('highlight.js/lib/languages/cmake')],
  cpp: ['cc cpp cxx hh hpp', () => import('highlight.js/lib/languages/cpp')],
  csharp: ['cs', () => import('highlight.js/lib/languages/csharp')],
  css: ['css', () => import('highlight.js/lib/languages/css')],
  dart: ['dart', () => import('highlight.js/lib/languages/dart')],
  dockerfile: ['dockerfile containerfile', () => import('highlight.js/lib/languages/dockerfile')],
  elixir: ['ex exs', () => import('highlight.js/lib/languages/elixir')],
  erlang: ['erl hrl', () => import('highlight.js/lib/languages/erlang')],
  go: ['go', () => import('highlight.js/lib/languages/go')],
  graphql: ['graphql gql', () => import('highlight.js/lib/languages/graphql')],
  groovy: ['groovy gradle', () => import('highlight.js/lib/languages/groovy')],
  haskell: ['hs', () => import('highlight.js/lib/languages/haskell')],
  ini: ['ini toml cfg editorconfig', () => import('highlight.js/lib/languages/ini')],
  java: ['java', () => import('highlight.js/lib/languages/java')],
  javascript: ['js jsx mjs cjs', () => import('highlight.js/lib/languages/javascript')],
  json: ['json jsonc json5', () => import('highlight.js/lib/languages/json')],
  julia: ['jl', () => import('highlight.js/lib/languages/julia')],
  kotlin: ['kt kts', () => import('highlight.js/lib/languages/kotlin')],
  less: ['less', () => import('highlight.js/lib/languages/less')],
  lua: ['lua', () => import('highlight.js/lib/languages/lua')],
  makefile: ['makefile mk', () => import('highlight.js/lib/languages/makefile')],
  markdown: ['md markdown', () => import('highlight.js/lib/languages/markdown')],
  nix: ['nix', () => import('highlight.js/lib/languages/nix')],
  objectivec: ['m mm', () => import('highlight.js/lib/languages/objectivec')],
  ocaml: ['ml mli', () => import('highlight.js/lib/languages/ocaml')],
  perl: ['pl pm', () => import('highlight.js/lib/languages/perl')],
  php: ['php', () => import('highlight.js/lib/languages/php')],
  powershell: ['ps1', () => import('highlight.js/lib/languages/powershell')],
  protobuf: ['proto', () => import('highlight.js/lib/languages/protobuf')],
  python: ['py pyi', () => import('highlight.js/lib/languages/python')],
  r: ['r', () => import('highlight.js/lib/languages/r')],
  ruby: ['rb gemfile rakefile gemspec', () => import('highlight.js/lib/languages/ruby')],
  rust: ['rs', () => import('highlight.js/lib/languages/rust')],
  scala: ['scala sbt', () => import('highlight.js/lib/languages/scala')],
  scss: ['scss', () => import('highlight.js/lib/languages/scss')],
  sql: ['sql', () => import('highlight.js/lib/languages/sql')],
  swift: ['swift', () => import('highlight.js/lib/languages/swift')],
  typescript: ['ts tsx mts cts', () => import('highlight.js/lib/languages/typescript')],
  xml: ['xml html htm svg plist vue svelte', () => import('highlight.js/lib/languages/xml')],
  yaml: ['yml yaml', () => import('highlight.js/lib/languages/yaml')],
} satisfies Record<string, [string, () => Promise<{ default: LanguageFn }>]>;

export type Language = keyof typeof LANGUAGES;

const BY_NAME = new Map(
  Object.entries(LANGUAGES).flatMap(([language, [names]]) =>
    names.split(' ').map((name) => [name, language as Language]),
  ),
);

export function languageOf(path: string, code: string): Language | undefined {
  const name = path.split('/').at(-1)!.toLowerCase();
  // Part of a component with no tag in it is most likely from its script.
  if (/\.(vue|svelte)$/.test(name) && !/^[ \t]*<\/?[a-z]/im.test(code)) return 'typescript';
  return BY_NAME.get(name) ?? BY_NAME.get(name.split('.').at(-1)!);
}
