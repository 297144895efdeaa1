import { Code, FolderOpen, SquareTerminal } from '@lucide/vue';
import type { RunDetail } from '#contract/runs.ts';
import { call, desktop } from '../../../bridge.ts';
import type { Menu } from '../../../ui/overlays/menu.ts';
import { runName } from '../../looks.ts';

async function openShell(run: RunDetail): Promise<void> {
  const { terminal } = await call('runs.shell', { run: run.id });
  await desktop('popOutTerminal', { terminal, title: `Shell · ${runName(run)}`.slice(0, 300) });
}

export function workspaceMenu(run: RunDetail): Menu {
  return {
    label: 'Open workspace',
    commands: [
      {
        label: 'In your editor',
        icon: Code,
        disabled: run.editorObstacle,
        run: () => call('runs.edit', { run: run.id }),
      },
      { label: 'In a shell', icon: SquareTerminal, run: () => openShell(run) },
      {
        label: 'In the file manager',
        icon: FolderOpen,
        run: () => desktop('showWorkspace', { run: run.id }),
      },
    ],
  };
}
