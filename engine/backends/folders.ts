import { join } from 'node:path';
import type { Home } from '../config/home.ts';

export function backendFolder(home: Home, backend: string): string {
  return join(home.agents, backend);
}

/** Where a CLI keeps one run's conversation. It goes when the run's workspace does. */
export function conversationFolder(home: Home, backend: string, sessionId: string): string {
  return join(backendFolder(home, backend), 'runs', sessionId);
}

export function signInFolderOf(home: Home, backend: string): string {
  return join(backendFolder(home, backend), 'sign-in');
}
