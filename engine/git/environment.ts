/** A list gives a key several values. */
export type GitConfig = Record<string, string | string[]>;

/** Git understands this name on Windows too. */
const NOTHING = '/dev/null';

export const FIXED_CONFIG: GitConfig = {
  'core.hooksPath': NOTHING,
  // Git before 2.35 would run a program named "false"; every version reads an empty value as off.
  'core.fsmonitor': '',
  'core.attributesFile': NOTHING,
  'core.askPass': '',
  'credential.helper': '',
  'color.ui': 'false',
  // Workspaces borrow the mirror's objects, and the mirror cannot see which of them they still need.
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

const FIXED_ENV = {
  LC_ALL: 'C',
  LANGUAGE: 'en',
  TERM: 'dumb',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_TEMPLATE_DIR: '',
};

const STEERS_GIT = /^(GIT_.*|EDITOR|VISUAL|PAGER|PREFIX|SSH_ASKPASS)$/i;
const NETWORK_SETTING = /^GIT_(SSL_|PROXY_SSL_|HTTP_PROXY_)/;
const LOCATES_CONFIG = /^GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$/;

/** The whole environment of a git process. Settings travel in it because any user can read a command line. */
export function gitEnvironment(config: GitConfig, ownerConfig: boolean): Record<string, string> {
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(process.env)) {
    const kept = !STEERS_GIT.test(name) || NETWORK_SETTING.test(name) || LOCATES_CONFIG.test(name);
    if (kept && value !== undefined) env[name] = value;
  }
  if (!ownerConfig) Object.assign(env, { GIT_CONFIG_GLOBAL: NOTHING, GIT_CONFIG_NOSYSTEM: '1' });

  const settings = Object.entries({ ...FIXED_CONFIG, ...config }).flatMap(([key, values]) =>
    [values].flat().map((value) => ({ key, value })),
  );
  settings.forEach(({ key, value }, index) => {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
  });
  return { ...env, ...FIXED_ENV, GIT_CONFIG_COUNT: String(settings.length) };
}
