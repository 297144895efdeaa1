// The baseline: a window with Vue and, when given a command, node-pty wired straight to xterm.js.
import { join } from 'node:path';
import { app, BrowserWindow, ipcMain, Menu } from 'electron';

const command = process.env.BARE_COMMAND && JSON.parse(process.env.BARE_COMMAND);

Menu.setApplicationMenu(null);
// Chromium would download a dictionary.
app.on('session-created', (session) => session.setSpellCheckerLanguages([]));
app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    webPreferences: { preload: join(import.meta.dirname, 'preload.cjs'), spellcheck: false },
  });
  window.loadFile(join(import.meta.dirname, 'index.html'), { hash: command ? 'terminal' : '' });

  ipcMain.once('start', async ({ sender }, size) => {
    const { spawn } = await import('node-pty');
    const pty = spawn(command[0], command.slice(1), size);
    pty.onData((data) => sender.send('output', data));
    ipcMain.on('input', (_event, data) => pty.write(data));
    window.on('close', () => pty.kill());
  });
});
