import { createApp, h } from '../../../node_modules/vue/dist/vue.runtime.esm-browser.prod.js';

createApp(() => h('h1', 'Bare')).mount('#app');

if (location.hash === '#terminal') {
  const { Terminal } = await import('../../../node_modules/@xterm/xterm/lib/xterm.mjs');
  // As large as Skep's docked terminal.
  const size = { cols: 159, rows: 17 };
  const terminal = new Terminal(size);
  terminal.open(document.querySelector('#terminal'));
  terminal.onData(window.pty.write);
  window.pty.start(size, (data) => terminal.write(data));
}
