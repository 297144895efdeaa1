<script setup lang="ts">
import { computed, onUnmounted, reactive, ref, shallowRef, watch } from 'vue';
import type {
  DeviceCode as Code,
  ServerKind,
  SignInMethod,
  SignInOffer,
  SignInResult,
} from '#contract/accounts.ts';
import { messageOf } from '#contract/errors.ts';
import { call, desktop } from '../../bridge.ts';
import { useOverlays } from '../../ui/overlays/store.ts';
import UiButton from '../../ui/UiButton.vue';
import UiCopyCommand from '../../ui/UiCopyCommand.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiField from '../../ui/UiField.vue';
import UiNotice from '../../ui/UiNotice.vue';
import ChoiceRow from './ChoiceRow.vue';
import DeviceCode from './DeviceCode.vue';
import { hostOf } from './forges.ts';
import MissingPermissions from './MissingPermissions.vue';
import { suggestedWay, tokenPage, waysFor, type Way } from './ways.ts';

const props = defineProps<{
  kind?: ServerKind;
  url?: string;
  forge?: string;
  settle: (forge: string | null) => void;
}>();

const TYPING_PAUSE_MS = 200;
const KINDS: { value: ServerKind; label: string }[] = [
  { value: 'github', label: 'GitHub' },
  { value: 'gitea', label: 'Gitea or Forgejo' },
];
const TOKEN_HINTS: Record<ServerKind, string> = {
  github: 'A classic token with the scopes repo and workflow.',
  gitea: 'A token that may write to repository and issue, and read user.',
};

const overlays = useOverlays();
const server = reactive({ kind: props.kind ?? 'github', url: props.url ?? '', forge: props.forge });
const typed = reactive({ token: '', variable: '', appId: '', key: '', keyVariable: '' });
const offer = shallowRef<SignInOffer | null>(null);
const addressProblem = ref<string | null>(null);
const picked = ref<Way | null>(null);
const device = shallowRef<Code | null>(null);
/** What the forge said of a sign-in that lacks a permission. */
const lacking = shallowRef<SignInResult | null>(null);
let saved: string | null = null;
let isOpen = true;

const ways = computed(() => waysFor(server.kind, offer.value));
const way = computed({
  get: () =>
    ways.value.find((choice) => choice.way === picked.value)?.way ?? suggestedWay(ways.value, offer.value),
  set: (choice) => (picked.value = choice),
});
const obstacle = computed(() => ways.value.find((choice) => choice.way === way.value)!.obstacle);
const isUnencrypted = computed(() =>
  /^http:\/\/(?!(localhost|127(\.\d+){3}|\[::1\])([:/]|$))/.test(offer.value?.url ?? ''),
);
const confirm = computed(() => {
  if (lacking.value) return lacking.value.forge ? 'Done' : 'Sign in anyway';
  if (way.value === 'device') return 'Get a code';
  return way.value === 'gh' && offer.value?.gh.login ? `Sign in as ${offer.value.gh.login}` : 'Sign in';
});

watch(
  server,
  (_, before, onCleanup) => {
    let stale = false;
    async function ask(): Promise<void> {
      const answer = await call('accounts.offer', { ...server }).catch(messageOf);
      if (stale) return;
      [offer.value, addressProblem.value] = typeof answer === 'string' ? [null, answer] : [answer, null];
    }
    const timer = setTimeout(() => void ask(), before ? TYPING_PAUSE_MS : 0);
    onCleanup(() => {
      stale = true;
      clearTimeout(timer);
    });
  },
  { immediate: true },
);
// A later offer must not take away the field that is being filled in.
watch(typed, () => (picked.value = way.value));
watch([server, typed, way], () => (lacking.value = null));

onUnmounted(() => {
  isOpen = false;
  if (device.value) void call('accounts.cancelDevice', { flow: device.value.flow });
  props.settle(saved);
});

function methodOf(by: SignInMethod['by']): SignInMethod {
  const { token, variable, appId, key, keyVariable } = typed;
  if (by === 'app') return offer.value?.keychainProblem ? { by, appId, keyVariable } : { by, appId, key };
  if (by === 'token') return { by, token };
  return by === 'variable' ? { by, variable } : { by };
}

/** Null once the dialog has been closed. */
async function byDevice(): Promise<SignInResult | null> {
  device.value = await call('accounts.startDevice', { ...server });
  const { flow } = device.value;
  try {
    if (!isOpen) await call('accounts.cancelDevice', { flow });
    return await call('accounts.finishDevice', { flow });
  } catch (error) {
    if (isOpen) throw error;
    return null;
  } finally {
    device.value = null;
  }
}

async function signIn(): Promise<'stay' | undefined> {
  if (lacking.value?.forge) return;
  const anyway = lacking.value !== null;
  const result = await (way.value === 'device'
    ? byDevice()
    : call('accounts.signIn', { ...server, method: methodOf(way.value), anyway }));
  if (!result) return;
  saved = result.forge ?? saved;
  if (result.missing.length > 0 && !anyway) {
    lacking.value = result;
    return 'stay';
  }
  overlays.toast(`Signed in as ${result.login}`);
}
</script>

<template>
  <UiDialog
    title="Sign in"
    description="Skep tries the sign-in before it saves it. No secret goes in the settings file."
    :confirm="confirm"
    :disabled="addressProblem ?? obstacle"
    :submit="signIn"
  >
    <DeviceCode v-if="device" :device="device" />
    <p v-else-if="lacking?.forge">
      Signed in as <strong>{{ lacking.login }}</strong>.
    </p>
    <template v-else>
      <ChoiceRow v-model="server.kind" label="Kind of server" :choices="KINDS" />
      <UiField
        v-model="server.url"
        label="Address"
        mono
        :placeholder="server.kind === 'github' ? 'github.com' : 'git.example.com'"
        :hint="
          addressProblem ??
          (server.kind === 'github' ? 'Leave it empty, unless you use GitHub Enterprise.' : undefined)
        "
      />
      <UiNotice v-if="isUnencrypted"
        >This address is not https, so others on the network could read your token.</UiNotice
      >
      <ChoiceRow
        v-model="way"
        label="Sign in with"
        :choices="ways.map((choice) => ({ value: choice.way, label: choice.label }))"
      />
      <UiNotice v-if="obstacle" tone="neutral">{{ obstacle }}</UiNotice>
      <template v-else-if="way === 'gh'">
        <p v-if="offer?.gh.login" class="muted">
          The gh command is signed in to {{ hostOf(offer) }} as {{ offer.gh.login }}. Skep asks it for the
          token, and stores none.
        </p>
        <template v-else-if="offer">
          <p class="muted">
            The gh command has no account at {{ hostOf(offer) }}. Run this in a terminal first:
          </p>
          <UiCopyCommand :command="`gh auth login --hostname ${hostOf(offer)}`" />
        </template>
      </template>
      <p v-else-if="way === 'device'" class="muted">Skep shows a code, and you enter it in your browser.</p>
      <UiField
        v-else-if="way === 'token'"
        v-model="typed.token"
        label="Token"
        type="password"
        autocomplete="off"
        mono
        :hint="`${TOKEN_HINTS[server.kind]} It is kept in this computer's keychain.`"
      >
        <UiButton
          v-if="offer"
          class="beside"
          :action="() => desktop('openLink', { url: tokenPage(server.kind, offer!.url) })"
          >Create one</UiButton
        >
      </UiField>
      <UiField
        v-else-if="way === 'variable'"
        v-model="typed.variable"
        label="Variable name"
        mono
        :placeholder="`${server.kind.toUpperCase()}_TOKEN`"
        :hint="`The environment variable that holds the token. ${TOKEN_HINTS[server.kind]}`"
      />
      <template v-else>
        <UiField
          v-model="typed.appId"
          label="App ID"
          mono
          hint="With an App of your own, Skep's pull requests have their own author, so you can approve them."
        />
        <UiField
          v-if="offer?.keychainProblem"
          v-model="typed.keyVariable"
          label="Private key variable"
          mono
          hint="There is no keychain here, so name the environment variable that holds the key."
        />
        <UiField
          v-else
          v-model="typed.key"
          label="Private key"
          type="password"
          autocomplete="off"
          mono
          hint="Paste the whole .pem file. It is kept in this computer's keychain."
        />
      </template>
    </template>
    <MissingPermissions v-if="lacking" :missing="lacking.missing" />
  </UiDialog>
</template>

<style scoped>
.button.beside {
  --height: 32px;
}
</style>
