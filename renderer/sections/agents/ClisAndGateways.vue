<script setup lang="ts">
import { KeyRound, Plug, Plus, RefreshCw, Star } from '@lucide/vue';
import { computed } from 'vue';
import type { BackendRow } from '#contract/agents.ts';
import { call } from '../../bridge.ts';
import BackendLine from '../../shell/backends/BackendLine.vue';
import { signIn } from '../../shell/backends/remedies.ts';
import { useLiveView } from '../../shell/live-view.ts';
import type { Menu } from '../../ui/overlays/menu.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import { useTask } from '../../ui/task.ts';
import UiButton from '../../ui/UiButton.vue';
import UiMenuButton from '../../ui/UiMenuButton.vue';
import UiNotice from '../../ui/UiNotice.vue';
import UiProgress from '../../ui/UiProgress.vue';
import { editGateway } from './dialogs.ts';
import GatewayLine from './GatewayLine.vue';

const { backends } = defineProps<{ backends: BackendRow[] }>();
const overlays = useOverlays();
const { pending, problem, perform } = useTask();
const { data } = useLiveView('gateways', () => ({}));

const gateways = computed(() => data.value?.rows ?? []);
const clis = computed(() => backends.filter(({ kind }) => kind !== 'command'));

const check = (): Promise<void> => perform(() => call('backends.list', { versions: true }));
void check();

function configure(cli: string, via?: string): Promise<void> {
  return overlays.showDialog(import('./BackendDialog.vue'), {
    clis: clis.value,
    gateways: gateways.value,
    cli,
    via,
  });
}

function offer(gateway: string): Promise<void> | undefined {
  const installed = clis.value.filter(({ state }) => state !== 'missing');
  const cli = installed.find(({ isDefault }) => isDefault) ?? installed[0] ?? clis.value[0];
  return cli && configure(cli.id, gateway);
}

function menuOf(backend: BackendRow): Menu {
  const { id, label, kind, state, isDefault, canSignIn } = backend;
  const isCommand = kind === 'command' ? 'A command of your own handles that itself.' : null;
  const noSignIn = state === 'missing' ? 'It is not installed.' : 'It uses a gateway.';
  return {
    label: `Actions for ${label}`,
    commands: [
      {
        label: 'Make it the default',
        icon: Star,
        disabled: isDefault ? 'It is the default.' : null,
        run: () => call('backends.makeDefault', { backend: id }),
      },
      { label: 'Gateway and model', icon: Plug, disabled: isCommand, run: () => configure(id) },
      {
        label: 'Sign in',
        icon: KeyRound,
        disabled: canSignIn ? null : (isCommand ?? noSignIn),
        run: () => signIn(backend),
      },
    ],
  };
}
</script>

<template>
  <div class="stack column">
    <section class="card" aria-label="Agent CLIs">
      <div class="row head">
        <h2 class="grow">Agent CLIs</h2>
        <UiButton kind="quiet" small :icon="RefreshCw" :pending="pending" :action="check"
          >Check again</UiButton
        >
      </div>
      <UiNotice v-if="problem" class="problem">{{ problem }}</UiNotice>
      <ul v-if="backends.length > 0">
        <BackendLine v-for="backend in backends" :key="backend.id" :backend="backend" :all="backends">
          <div class="row end">
            <span v-if="backend.model" class="tag mono">{{ backend.model }}</span>
            <span v-if="backend.isDefault" class="tag">Default</span>
            <UiMenuButton :menu="menuOf(backend)" />
          </div>
        </BackendLine>
      </ul>
      <UiProgress v-else-if="pending" label="Looking for agent CLIs" />
    </section>

    <section class="card" aria-label="Model gateways">
      <div class="row head">
        <h2 class="grow">Model gateways</h2>
        <UiButton kind="quiet" small :icon="Plus" :action="() => editGateway(null)">Add a gateway</UiButton>
      </div>
      <ul v-if="gateways.length > 0">
        <GatewayLine
          v-for="gateway in gateways"
          :key="gateway.id"
          :gateway="gateway"
          :offer="() => offer(gateway.id)"
        />
      </ul>
      <p v-else-if="data" class="muted none">
        Add one to run a CLI on OpenRouter, LiteLLM, vLLM, Ollama or any compatible server, with no sign-in.
      </p>
    </section>
  </div>
</template>

<style scoped>
.column {
  max-width: 920px;
  padding: 14px 14px 20px var(--gutter);
}
.head {
  height: 40px;
  padding: 0 8px 0 16px;
}
.problem {
  margin: 0 12px 12px;
}
.end {
  align-self: start;
  margin-block: -4px;
}
.none {
  padding: 12px 16px;
  border-top: 1px solid var(--line);
}
</style>
