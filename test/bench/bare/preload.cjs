const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('pty', {
  start(listener) {
    ipcRenderer.on('output', (_event, data) => listener(data));
    ipcRenderer.send('start');
  },
  write: (data) => ipcRenderer.send('input', data),
});
