import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile, replaceJson } from '../run-files.ts';
import { LOGINS, SHARED_LOGINS } from './logins.ts';

const CONFIG = 'config/opencode';

/** Keeps OpenCode's files in `folder`, and stops all that it would fetch or load unasked. */
export function homeEnvironment(folder: string): Record<string, string> {
  return {
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_DATA_HOME: join(folder, 'data'),
    XDG_STATE_HOME: join(folder, 'state'),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_CLAUDE_CODE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: '1',
    // A repository's settings and plugins could redirect the model, or silence Skep's plugin.
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
    // The list of models names their addresses, and would be read from the cache that runs share.
    // With no such file, OpenCode uses the list that it was built with.
    OPENCODE_MODELS_PATH: join(folder, 'models.json'),
  };
}

/** `signInFolder` is null unless the run pays by the sign-in. */
export async function prepareHome(folder: string, signInFolder: string | null): Promise<void> {
  // Before it loads any plugin, OpenCode installs a kit for plugin authors, unless these say that it has.
  await replaceFile(folder, `${CONFIG}/node_modules/.keep`, '');
  const dependencies = { '@opencode-ai/plugin': '*' };
  await replaceJson(folder, `${CONFIG}/package-lock.json`, { packages: { '': { dependencies } } });
  // The spinner would repaint without pause, which fills the log and hides a stall.
  await replaceJson(folder, 'state/opencode/kv.json', { animations_enabled: false });
  // OpenCode would wait a minute for a lock that it held when it was killed.
  await rm(join(folder, 'state/opencode/locks'), { recursive: true, force: true });

  const logins = await replaceJson(folder, LOGINS, {});
  if (!signInFolder) return;
  // OpenCode reads this file for each request and writes it in place, so a renewed token reaches every run.
  await rm(logins);
  await symlink(join(signInFolder, SHARED_LOGINS), logins);
}
