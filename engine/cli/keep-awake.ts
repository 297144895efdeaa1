import { spawn } from 'node:child_process';

const INHIBITORS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['caffeinate', '-i'],
  linux: ['systemd-inhibit', '--what=idle', '--who=Skep', '--why=Agents are at work'],
};

/** Without Electron, the system's own program does it, for as long as `cat` has a pipe from this process to read. */
export function keepAwake(): () => void {
  const [program, ...args] = INHIBITORS[process.platform] ?? [];
  if (!program) return () => {};
  const child = spawn(program, [...args, 'cat'], { stdio: ['pipe', 'ignore', 'ignore'] });
  // A server that has no such program does not sleep either.
  child.on('error', () => {});
  return () => void child.stdin?.destroy();
}
