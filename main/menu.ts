import { Menu, type MenuItemConstructorOptions } from 'electron';

const view: MenuItemConstructorOptions = {
  label: 'View',
  submenu: [
    { role: 'reload', accelerator: 'CommandOrControl+Shift+R' },
    { role: 'toggleDevTools' },
    { type: 'separator' },
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { type: 'separator' },
    { role: 'togglefullscreen' },
  ],
};

const MAC: MenuItemConstructorOptions[] = [
  { role: 'appMenu' },
  { role: 'fileMenu' },
  { role: 'editMenu' },
  view,
  { role: 'windowMenu' },
];

/** Ctrl with a letter belongs to the terminal, and so does Alt with one: hence Shift, and no mnemonics. */
const elsewhere = (quit: () => void): MenuItemConstructorOptions[] => [
  {
    label: 'File',
    submenu: [
      { role: 'close', accelerator: 'Control+Shift+W' },
      { label: 'Quit Skep', accelerator: 'Control+Shift+Q', click: quit },
    ],
  },
  view,
];

export function installMenu(quit: () => void): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(process.platform === 'darwin' ? MAC : elsewhere(quit)));
}
