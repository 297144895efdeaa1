import { randomUUID } from 'node:crypto';
import { rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { BrowserWindow, clipboard, dialog, shell, type OpenDialogOptions, type WebContents } from 'electron';
import type { z } from 'zod';
import type { DesktopCallName, DesktopOutput } from '../engine/contract/bridge.ts';
import { parseInput } from '../engine/contract/define.ts';
import { desktopCalls } from '../engine/contract/desktop.ts';
import { SkepError } from '../engine/contract/errors.ts';
import type { Engine } from '../engine/host.ts';
import type { AppMenu } from './menu.ts';
import type { Sounds } from './sounds.ts';
import type { Windows } from './windows.ts';

export interface Desktop {
  engine: Promise<Engine>;
  windows: Windows;
  menu: AppMenu;
  sounds: Sounds;
  settingsFile: string;
}

type Handlers = {
  [Name in DesktopCallName]: (
    input: z.output<(typeof desktopCalls)[Name]['input']>,
    desktop: Desktop,
    sender: WebContents,
  ) => DesktopOutput<Name> | Promise<DesktopOutput<Name>>;
};

/** False when the owner cancels. */
async function saveAs(
  defaultPath: string,
  sender: WebContents,
  write: (path: string) => Promise<unknown>,
): Promise<boolean> {
  const options = { defaultPath };
  const parent = BrowserWindow.fromWebContents(sender);
  const choice = await (parent ? dialog.showSaveDialog(parent, options) : dialog.showSaveDialog(options));
  if (choice.canceled) return false;
  // A file that the owner agreed to replace stays until the new one is whole.
  const draft = `${choice.filePath}.${randomUUID()}`;
  await write(draft);
  await rename(draft, choice.filePath).finally(() => rm(draft, { force: true }));
  return true;
}

const handlers: Handlers = {
  async chooseFolder(_input, _desktop, sender) {
    // Electron would start in Downloads.
    const options: OpenDialogOptions = { defaultPath: homedir(), properties: ['openDirectory'] };
    const parent = BrowserWindow.fromWebContents(sender);
    const choice = await (parent ? dialog.showOpenDialog(parent, options) : dialog.showOpenDialog(options));
    return choice.filePaths[0] ?? null;
  },
  openLink: ({ url }) => shell.openExternal(new URL(url).href),
  copy: ({ text }) => clipboard.writeText(text),
  paste: (_input, _desktop, sender) => sender.paste(),
  saveLog: ({ run }, { engine }, sender) =>
    saveAs(`skep-${run}.log`, sender, async (path) => (await engine).call('logs.export', { run, path })),
  saveUsage: (scope, { engine }, sender) =>
    saveAs('skep-usage.csv', sender, async (path) => (await engine).call('cost.export', { ...scope, path })),
  async saveAudit(filter, { engine }, sender) {
    let saved: number | null = null;
    await saveAs('skep-audit.jsonl', sender, async (path) => {
      saved = (await (await engine).call('audit.export', { ...filter, path })).entries;
    });
    return saved;
  },
  async showWorkspace({ run }, { engine }) {
    const workspace = (await engine).workspaceOf(run);
    if (!workspace) throw new SkepError('not-found', 'This run has no workspace on disk.');
    // Opening it could launch it: an agent can make a folder look like an application.
    shell.showItemInFolder(workspace);
  },
  showSettingsFile: (_input, { settingsFile }) => shell.showItemInFolder(settingsFile),
  listSections: ({ sections }, { menu }) => menu.update({ sections }),
  reportScreen: (shown, { windows }, sender) => windows.gaze.report(sender, shown),
  listSounds: (_input, { sounds }) => sounds.list(),
  async previewSounds(input, { engine, sounds }) {
    const { sound } = await (await engine).call('settings.get', {});
    await sounds.play(input.sounds, sound.volume);
    return sounds.list();
  },
  async setSound({ sound, file }, { sounds }) {
    await (file ? sounds.choose(sound, file) : sounds.reset(sound));
    return sounds.list();
  },
  popOutTerminal: ({ terminal, title }, { windows }) => windows.showTerminal(terminal, title),
};

export function callDesktop(name: string, input: unknown, desktop: Desktop, sender: WebContents): unknown {
  if (!Object.hasOwn(desktopCalls, name)) throw new SkepError('not-found', `There is no call named ${name}.`);
  const known = name as DesktopCallName;
  return handlers[known](parseInput(desktopCalls[known].input, input) as never, desktop, sender);
}
