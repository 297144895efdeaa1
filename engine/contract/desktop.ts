import { z } from 'zod';
import { costScope } from './cost.ts';
import { call } from './define.ts';

/** What only the desktop host can do. */
export const desktopCalls = {
  chooseFolder: call<string | null>()('Show the native folder chooser', {}),
  openLink: call()('Open a web address in the browser', { url: z.url({ protocol: /^https?$/ }) }),
  copy: call()('Put text on the clipboard', { text: z.string() }),
  paste: call()('Paste the clipboard where the keyboard is', {}),
  /** False when the owner cancels. */
  saveLog: call<boolean>()("Ask where to save a run's log, and save it", {
    run: z.string().regex(/^[\w-]+$/),
  }),
  saveUsage: call<boolean>()('Ask where to save the usage as CSV, and save it', costScope),
  showWorkspace: call()("Show a run's workspace in the file manager", { run: z.string() }),
  showSettingsFile: call()('Show skep.yaml in the file manager', {}),
  /** The new window loads the same page with `#terminal/<id>`. */
  popOutTerminal: call()('Show a terminal in a window of its own', {
    terminal: z.string().regex(/^[\w-]+$/),
    title: z.string().max(300),
  }),
};
