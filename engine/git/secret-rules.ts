export interface Finding {
  /** Such as "a private key". */
  kind: string;
  value: string;
}

/** What secretlint's preset lacks. Where a pattern has a group, that is the secret. */
const PATTERNS: [kind: string, pattern: RegExp][] = [
  // Encrypted, armoured, quoted line by line or cut short: any header that key material follows.
  [
    'a private key',
    /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]{0,200}?(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{60}[^-]{0,8000})/g,
  ],
  ['a private key', /\bPrivate-Lines: \d+\s{1,4}([A-Za-z0-9+/]{40,64})/g],
  ['a private key', /\bAGE-SECRET-KEY-1[0-9A-Z]{58}\b/g],
  ['an Anthropic key', /\bsk-ant-[a-z]{2,8}\d\d-[\w-]{40,300}/g],
  ['an OpenAI key', /\bsk-(?:proj|svcacct|admin)-[\w-]{40,300}/g],
  ['an OpenRouter key', /\bsk-or-v1-[0-9a-f]{64}\b/g],
  ['a model provider key', /(?<![\w-])(?:sk|pplx|xai|r8)[-_][A-Za-z0-9]{32,100}(?![\w-])/g],
  ['a Google API key', /(?<![\w+/-])AIza[\w-]{35}(?![\w+/-])/g],
  ['a Google OAuth secret', /\b(?:GOCSPX-[\w-]{28}|ya29\.[\w-]{50,2000})/g],
  ['a PyPI token', /\bpypi-AgEIcHlwaS5vcmc[\w-]{50,500}/g],
  ['an Azure storage key', /\bAccountKey=(?!Eby8vdM02xNO)([A-Za-z0-9+/]{86}==)/g],
  ['a sign-in token', /"refresh_?[tT]oken"\s{0,4}:\s{0,4}"([\w./+=-]{40,2000})"/g],
];

/** Keys are random. Examples in documentation count upwards, repeat one character or say what they are. */
function looksRandom(value: string): boolean {
  return new Set(value).size >= 12 && !/x{8}|example|placeholder|your[-_]/i.test(value.slice(0, 64));
}

export function matchOwnRules(text: string): Finding[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map((match) => ({ kind, value: match[1] ?? match[0] })),
  ).filter(({ value }) => looksRandom(value));
}

const SECRET_FILES: [kind: string, pattern: RegExp][] = [
  ['an environment file', /^(\.env(\..+)?|.+\.env)$/],
  ['a key store', /\.(p12|pfx|jks|keystore)$/],
  ['a file of passwords', /^(\.netrc|_netrc|\.pgpass|\.git-credentials)$/],
];
const TEMPLATE = /(^|[._-])(example|sample|template|dist|defaults|schema)($|[._-])|\.([cm]?[jt]s|md)$/;

/** The kind of file, if its name alone says that it holds secrets. */
export function secretFileKind(path: string): string | null {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return TEMPLATE.test(name) ? null : (SECRET_FILES.find(([, pattern]) => pattern.test(name))?.[0] ?? null);
}
