import { z } from 'zod';
import { auditFilter } from './audit.ts';
import { costScope } from './cost.ts';
import { call } from './define.ts';
import { MAX_SOUND_BYTES, SOUND_IDS, type OwnSounds } from './sounds.ts';

const sound = z.enum(SOUND_IDS);
const name = z.string().min(1).max(300);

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
  /** How many entries were saved, or null when the owner cancels. */
  saveAudit: call<number | null>()('Ask where to save a search of the audit log, and save it', auditFilter),
  showWorkspace: call()("Show a run's workspace in the file manager", { run: z.string() }),
  showSettingsFile: call()('Show skep.yaml in the file manager', {}),
  listSections: call()('Give the application menu its places', {
    sections: z.array(z.strictObject({ id: name, label: name, group: name })).max(100),
  }),
  reportScreen: call()('Say what the main window shows, which then needs no notification', {
    inbox: z.boolean(),
    subjects: z.array(name).max(100).describe("Items' references and runs' ids"),
  }),
  listSounds: call<OwnSounds>()("Name the owner's own sound files", {}),
  /** Settles when they have been heard. */
  previewSounds: call<OwnSounds>()('Play sounds, even while sound is off', {
    sounds: z.array(sound).min(1).max(SOUND_IDS.length),
  }),
  setSound: call<OwnSounds>()("Use the owner's file for a sound, or with null the built-in one", {
    sound,
    file: z
      .strictObject({
        name,
        data: z
          .instanceof(Uint8Array)
          .refine(({ length }) => length <= MAX_SOUND_BYTES, 'A sound file holds at most 4 MB'),
      })
      .nullable(),
  }),
  /** The new window loads the same page with `#terminal/<id>`. */
  popOutTerminal: call()('Show a terminal in a window of its own', {
    terminal: z.string().regex(/^[\w-]+$/),
    title: z.string().max(300),
  }),
};
