import { Clock, LogIn, UserRound } from '@lucide/vue';
import type { Command } from '../../ui/command.ts';
import { connectForge } from './connect.ts';
import { showAccounts, showOutbox } from './dialogs.ts';

export function accountCommands(): Command[] {
  return [
    { label: 'Accounts', icon: UserRound, run: showAccounts },
    { label: 'Sign in to GitHub', icon: LogIn, run: () => void connectForge({ kind: 'github' }) },
    { label: 'Sign in to Gitea or Forgejo', icon: LogIn, run: () => void connectForge({ kind: 'gitea' }) },
    { label: 'Show waiting actions', icon: Clock, run: showOutbox },
  ];
}
