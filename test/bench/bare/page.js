import { createApp, h } from '../../../node_modules/vue/dist/vue.runtime.esm-browser.prod.js';

createApp(() => h('h1', 'Bare')).mount('#app');

if (location.hash === '#terminal') {
  const { Terminal } = await import('../../../node_modules/@xterm/xterm/lib/xterm.mjs');
  const terminal = new Terminal();
  terminal.open(document.querySelector('#terminal'));
  terminal.onData(window.pty.write);
  window.pty.start((data) => terminal.write(data));
}
