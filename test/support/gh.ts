import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { stringify } from 'yaml';
import { condaBinFolder, condaSkipReason } from './conda-program.ts';
import { temporaryFolder } from './git.ts';

const GH_VERSION = '2.102.0';

export const ghSkipReason = (suite: string) => condaSkipReason('gh', GH_VERSION, suite);

/** The real gh, with settings of its own and no keyring. */
export async function throwAwayGh() {
  const config = temporaryFolder();
  // Without its version, gh would migrate these settings, and ask the server who the user is.
  writeFileSync(join(config, 'config.yml'), 'version: "1"\n');
  return {
    env: {
      PATH: [await condaBinFolder('gh', GH_VERSION), process.env.PATH].join(delimiter),
      GH_CONFIG_DIR: config,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(config, 'no-bus')}`,
    },
    signIn(url: string, user: string, oauth_token: string) {
      const entry = { user, oauth_token, users: { [user]: { oauth_token } } };
      writeFileSync(join(config, 'hosts.yml'), stringify({ [new URL(url).host]: entry }));
    },
  };
}
