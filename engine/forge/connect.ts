import { connectGitea } from './gitea/server.ts';
import type { ForgeServer, ServerOptions } from './server.ts';

export function connectServer(options: ServerOptions): ForgeServer {
  return connectGitea(options);
}
