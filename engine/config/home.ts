import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The layout of SKEP_HOME. */
export interface Home {
  root: string;
  settingsFile: string;
  database: string;
  /** Tells the `skep` command how to reach the engine. */
  endpointFile: string;
  mirrors: string;
  workspaces: string;
  /** A folder per run: its prompt, its temporary files and its verify checkout. */
  runs: string;
  attachments: string;
  caches: string;
  /** A folder per agent CLI, with that CLI's own sign-in. */
  agents: string;
  bin: string;
  logs: string;
  terminals: string;
  sample: string;
}

export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir());
}

export function homeRoot(env: NodeJS.ProcessEnv = process.env): string {
  return env.SKEP_HOME ? resolve(expandTilde(env.SKEP_HOME)) : envPaths('skep', { suffix: '' }).data;
}

export function homeAt(root: string): Home {
  return {
    root,
    settingsFile: join(root, 'skep.yaml'),
    database: join(root, 'skep.db'),
    endpointFile: join(root, 'engine.json'),
    mirrors: join(root, 'mirrors'),
    workspaces: join(root, 'workspaces'),
    runs: join(root, 'runs'),
    attachments: join(root, 'attachments'),
    caches: join(root, 'caches'),
    agents: join(root, 'agents'),
    bin: join(root, 'bin'),
    logs: join(root, 'logs'),
    terminals: join(root, 'logs', 'terminals'),
    sample: join(root, 'sample'),
  };
}

export function createHome(root: string): Home {
  mkdirSync(root, { recursive: true, mode: 0o700 });
  // Sandbox rules and the CLIs' trust records match real paths.
  return homeAt(realpathSync(root));
}
