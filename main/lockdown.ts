import { app, type Session, type WebContents } from 'electron';
import { isAppPage } from './app-scheme.ts';

const OUTSIDE = ['*://*/*', 'ws://*/*', 'wss://*/*', 'file://*/*'];

/** Holds every page to the app's own files. Must run before the app is ready. */
export function lockDown(): void {
  // Only the engine uses the network, and it does so through Node.
  for (const name of ['disable-background-networking', 'disable-component-update', 'no-proxy-server']) {
    app.commandLine.appendSwitch(name);
  }
  app.on('session-created', lockSession);
  app.on('web-contents-created', (_event, contents) => lockContents(contents));
}

function lockSession(session: Session): void {
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  // With any language set, Chromium downloads its dictionary, even if checking is off.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
  session.on('will-download', (event) => event.preventDefault());
  session.webRequest.onBeforeRequest({ urls: OUTSIDE }, (_details, answer) => answer({ cancel: true }));
}

/** A link reaches the browser through the `openLink` call alone. */
function lockContents(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && isAppPage(event.url);
    if (!isReload) event.preventDefault();
  });
}
