import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { ROOT } from '../bin/runtime.js';

export const IS_CI = process.env.CI === 'true';

/** Runs a program to its end on this terminal, and fails if it does. */
export async function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<void> {
  const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);
  const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, PATH, ...env } });
  const name = program === process.execPath ? args[0]! : program;
  const passOn = (signal: NodeJS.Signals): boolean => child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    if (code !== 0) throw new Error(`${basename(name)} failed (${signal ?? `exit ${code}`}).`);
  } finally {
    process.off('SIGINT', passOn).off('SIGTERM', passOn);
  }
}

/** What a program prints, or null if it fails. */
export function outputOf(program: string, args: string[]): string | null {
  try {
    return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  } catch {
    return null;
  }
}

/** The script behind an npm package's command. Running it with Node needs no shell on any system. */
export function toolScript(packageName: string, command = packageName): string {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
    bin: string | Record<string, string>;
  };
  return join(folder, typeof bin === 'string' ? bin : bin[command]!);
}

export function runTool(packageName: string, args: string[]): Promise<void> {
  return run(process.execPath, [toolScript(packageName), ...args]);
}
