import { connectGitea } from './gitea/server.ts';
import { connectGitHub } from './github/index.ts';
import type { ForgeServer, ServerOptions } from './server.ts';

export function connectServer(options: ServerOptions): ForgeServer {
  return options.settings.kind === 'github' ? connectGitHub(options) : connectGitea(options);
}
