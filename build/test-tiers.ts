// `npm test` has to fit in 20 minutes on two slow cores. `npm test -- --all` runs everything.

/** Below test/engine. These go deep into one subject, mostly through real Gitea or an agent CLI. */
export const LONG_ENGINE_TESTS = [
  'audit/search',
  'actions/{deciding,gitea,permissions}',
  'conformance/{claude-,codex,copilot,gemini,opencode}*',
  'confinement/{hosts,load,login-shell,projects,registries}',
  'decide/deciding',
  'delivery/{after-the-merge,going-on}',
  'forge/gitea',
  'github-sync',
  'governor/{simulation,spending,unattended}',
  'merge/{busy-gitea,train,train-github,unattended-gitea}',
  'inbox/incidents',
  'notices/{notices,push}',
  'pipeline/{branch-rules,conventions,conversation,eligibility,exactly-once,kept-work,main-job}',
  'review/owners-word',
];

/** The desktop tests that `npm test` runs. */
export const CORE_DESKTOP_TESTS = ['diff', 'frame', 'inbox', 'main-job'];
