import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './ui/tokens.css';
import './ui/base.css';
import { createPinia } from 'pinia';
import { createApp, defineAsyncComponent } from 'vue';
import MainWindow from './shell/MainWindow.vue';

const terminal = /^#terminal\/([\w-]+)$/.exec(location.hash)?.[1];
const app = terminal
  ? createApp(
      defineAsyncComponent(() => import('./shell/terminal/TerminalWindow.vue')),
      { terminal },
    )
  : createApp(MainWindow);

app.use(createPinia()).mount('#app');
