import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Configuration } from 'electron-builder';
import { CONDA_RUNTIME, findRuntime, ROOT } from '../bin/runtime.js';
import { LINK_SCHEME } from '../main/links.ts';
import manifest from '../package.json' with { type: 'json' };
import { DESKTOP_EXTRAS, ELECTRON_LIBRARIES, SANDBOX } from './system-packages.ts';

const INSTALLED_COMMAND = '/opt/Skep/resources/bin/skep';

/** electron-builder's own deb script and one more line. Its `/usr/bin/skep` would be the bare executable. */
function debScript(name: string, extraLine: string): string {
  const standard = readFileSync(
    join(ROOT, `node_modules/app-builder-lib/templates/linux/${name}.tpl`),
    'utf8',
  );
  const script = join(ROOT, 'node_modules/.cache/skep', name);
  mkdirSync(dirname(script), { recursive: true });
  writeFileSync(script, `${standard}\n${extraLine}\n`);
  return script;
}

const configuration: Configuration = {
  appId: 'app.skep.desktop',
  directories: { output: 'dist', buildResources: 'build' },
  files: [
    ...manifest.files,
    '!node_modules/{better-sqlite3,node-pty}/{deps,src,third_party}',
    '!**/*.{map,pdb}',
  ],
  extraResources: [{ from: 'build/command', to: 'bin' }],
  // git, the sandbox and its helper programs read these files too, and none of them can open an archive.
  asar: false,
  // Both native modules use N-API, so the files that npm installed load in Electron as they are.
  npmRebuild: false,
  publish: null,
  // For the dmg and the Linux packages. On Windows the app registers it when it starts.
  protocols: { name: 'Skep', schemes: [LINK_SCHEME] },
  ...(findRuntime()?.folder === CONDA_RUNTIME && {
    electronDist: CONDA_RUNTIME,
    electronVersion: readFileSync(join(CONDA_RUNTIME, 'version'), 'utf8').trim(),
  }),

  // Signed ad hoc unless a certificate is given: Apple silicon runs no unsigned code.
  mac: {
    target: 'dmg',
    category: 'public.app-category.developer-tools',
    ...(!process.env.CSC_LINK && !process.env.CSC_NAME && { identity: '-' }),
  },
  win: { target: 'nsis' },
  linux: {
    target: ['AppImage', 'deb'],
    category: 'Development',
    executableName: 'skep',
    maintainer: manifest.author,
    syncDesktopName: true,
  },
  deb: {
    depends: ['git', 'xdg-utils', ...Object.keys({ ...SANDBOX, ...ELECTRON_LIBRARIES, ...DESKTOP_EXTRAS })],
    afterInstall: debScript(
      'after-install',
      `update-alternatives --install /usr/bin/skep skep ${INSTALLED_COMMAND} 200`,
    ),
    afterRemove: debScript('after-remove', `update-alternatives --remove skep ${INSTALLED_COMMAND}`),
  },
};

export default configuration;
