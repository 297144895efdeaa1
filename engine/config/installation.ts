import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

/** Where Skep's own files are, whether it runs from source, from a build or from a package. */
export interface Installation {
  version: string;
  /** Runs JavaScript when ELECTRON_RUN_AS_NODE is set. */
  runtime: string;
  cliScript: string;
  supervisorScript: string;
  logReaderScript: string;
  auditReaderScript: string;
  migrations: string;
  resources: string;
  /** What a confined process must be able to read to run `skep` and the sandbox's own helpers. */
  readable: string[];
}

/** On macOS the executable loads its frameworks from elsewhere in its bundle. */
function runtimeFolder(): string {
  return dirname(process.execPath).replace(/(\.app)\/Contents\/MacOS$/, '$1');
}

export function locateInstallation(): Installation {
  let root = import.meta.dirname;
  while (!existsSync(join(root, 'package.json'))) root = dirname(root);
  const fromSource = import.meta.filename.endsWith('.ts');
  const code = join(root, fromSource ? 'engine' : 'out/main');
  return {
    version: manifest.version,
    runtime: process.execPath,
    cliScript: join(code, fromSource ? 'cli/main.ts' : 'cli.js'),
    supervisorScript: join(code, fromSource ? 'terminal/supervisor/main.ts' : 'supervisor.js'),
    logReaderScript: join(code, fromSource ? 'logs/reader.ts' : 'log-reader.js'),
    auditReaderScript: join(code, fromSource ? 'audit/reader.ts' : 'audit-reader.js'),
    migrations: join(root, 'engine/store/migrations'),
    resources: join(root, 'resources'),
    readable: [
      runtimeFolder(),
      code,
      ...['package.json', 'node_modules', 'resources'].map((name) => join(root, name)),
    ],
  };
}
