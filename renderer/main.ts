import { createApp, h } from 'vue';

createApp(() => h('main', h('h1', 'Skep'))).mount('#app');
