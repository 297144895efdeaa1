import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol } from 'electron';

const SCHEME = 'skep-app';
const HOST = 'window';

export const PAGE_URL = `${SCHEME}://${HOST}/index.html`;
export const SOUND_PAGE_URL = `${SCHEME}://${HOST}/sound.html`;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js writes its own style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  // The owner's sound files.
  'media-src blob:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** Plain names only: with no escapes and no leading dots, a path cannot leave the folder. */
const SERVED_PATH = /^(\/[\w-][\w.-]*)+$/;

export function isAppPage(url: string): boolean {
  return url.split('#')[0] === PAGE_URL;
}

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** A `file:` page could read any file on disk. This scheme reaches one folder. */
export function serveAppFiles(folder: string): void {
  protocol.handle(SCHEME, async (request) => {
    const { host, pathname } = new URL(request.url);
    const allowed = host === HOST && SERVED_PATH.test(pathname);
    const content = allowed ? await readFile(join(folder, pathname)).catch(() => null) : null;
    return new Response(content, {
      status: content ? 200 : 404,
      headers: {
        'Content-Type': CONTENT_TYPES[extname(pathname)] ?? 'application/octet-stream',
        'Content-Security-Policy': CONTENT_SECURITY_POLICY,
        'X-Content-Type-Options': 'nosniff',
      },
    });
  });
}
