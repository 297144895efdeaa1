import type { RunRow } from '#contract/runs.ts';
import { desktop } from '../../bridge.ts';
import { runName } from '../looks.ts';

export function popOut(run: RunRow): Promise<void> {
  return desktop('popOutTerminal', { terminal: run.id, title: runName(run).slice(0, 300) });
}
