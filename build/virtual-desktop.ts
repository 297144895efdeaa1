import { join } from 'node:path';
import { run } from './commands.ts';

/** On Linux, runs a program on a display and a D-Bus session of its own, away from the developer's desktop. */
export function runOnVirtualDesktop(program: string, args: string[]): Promise<void> {
  if (process.platform !== 'linux') return run(program, args);
  const display = ['--auto-servernum', '--server-args=-screen 0 1920x1200x24 -nolisten tcp -noreset'];
  const bus = ['dbus-run-session', `--config-file=${join(import.meta.dirname, 'session-bus.conf')}`, '--'];
  return run('xvfb-run', [...display, ...bus, program, ...args], {
    SKEP_VIRTUAL_DESKTOP: '1',
    WAYLAND_DISPLAY: undefined,
  });
}
