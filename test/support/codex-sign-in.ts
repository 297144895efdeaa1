import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './git.ts';

/** Stands in for `codex login`, which needs OpenAI. It takes the code 1234, and logs each start. */
export function codexStandIn() {
  const folder = temporaryFolder();
  const [program, starts] = [join(folder, 'codex'), join(folder, 'starts')];
  const script = `#!/bin/sh
echo "$1" >> '${starts}'
[ "$1" = login ] || { echo codex-cli 9.8.7; exit; }
echo 'Enter the code:'
read -r code
[ "$code" = 1234 ] || exit 1
echo '{"tokens":{"access_token":"dummy","refresh_token":"dummy"}}' > "$CODEX_HOME/auth.json"
`;
  writeFileSync(program, script, { mode: 0o755 });
  writeFileSync(starts, '');
  return { program, starts };
}

/** Settings under which no CLI is found, whatever this computer has installed. */
export function withoutClis() {
  const kinds = ['claude', 'codex', 'gemini', 'opencode', 'copilot'];
  return Object.fromEntries(kinds.map((kind) => [kind, { kind, command: [`no-such-${kind}`] }]));
}
