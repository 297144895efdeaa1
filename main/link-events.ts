import { app } from 'electron';
import { homeRoot } from '../engine/config/home.ts';
import { isLink, LINK_SCHEME } from './links.ts';

/**
 * Collects `skep://` links from all three ways in. Call it before the app is ready, which is when macOS delivers the
 * link that started it; the result takes the listener once there is one.
 */
export function collectLinks(root: string): (listener: (link: string) => void) => void {
  const early = process.argv.filter(isLink);
  let hear = (link: string): unknown => early.push(link);
  app.on('open-url', (event, link) => {
    event.preventDefault();
    hear(link);
  });
  app.on('second-instance', (_event, argv) => argv.filter(isLink).slice(0, 1).forEach(hear));
  // The installers for macOS and Linux register the scheme. After `--`, nothing in a link can pass for a switch.
  if (process.platform === 'win32' && app.isPackaged && root === homeRoot({}))
    app.setAsDefaultProtocolClient(LINK_SCHEME, process.execPath, ['--']);
  return (listener) => {
    hear = listener;
    early.slice(-1).forEach(hear);
  };
}
