const { contextBridge, ipcRenderer } = require('electron');

contextBridge.exposeInMainWorld('pty', {
  start(size, listener) {
    ipcRenderer.on('output', (_event, data) => listener(data));
    ipcRenderer.send('start', size);
  },
  write: (data) => ipcRenderer.send('input', data),
});
