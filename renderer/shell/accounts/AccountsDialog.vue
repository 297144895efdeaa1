<script setup lang="ts">
import { Plus, UserRound } from '@lucide/vue';
import UiButton from '../../ui/UiButton.vue';
import UiDialog from '../../ui/UiDialog.vue';
import UiEmpty from '../../ui/UiEmpty.vue';
import AccountCard from './AccountCard.vue';
import { useForges } from './forges.ts';
import { connectForge, type ConnectOptions } from './connect.ts';

const { reopen } = defineProps<{ reopen: () => Promise<void> }>();
const forges = useForges();

async function signIn(options: ConnectOptions): Promise<void> {
  await connectForge(options);
  await reopen();
}
</script>

<template>
  <UiDialog title="Accounts" description="Where Skep is signed in. Agents never hold these sign-ins.">
    <ul v-if="forges.rows.length > 0" class="stack">
      <AccountCard
        v-for="forge in forges.rows"
        :key="forge.id"
        :forge="forge"
        @sign-in="signIn({ forge: forge.id, kind: forge.kind, url: forge.url })"
      />
    </ul>
    <UiEmpty
      v-else
      :icon="UserRound"
      title="No accounts yet"
      text="Sign in to work on repositories at GitHub, Gitea or Forgejo."
    />
    <template #aside>
      <UiButton :kind="forges.rows.length > 0 ? 'plain' : 'primary'" :icon="Plus" :action="() => signIn({})"
        >Add an account</UiButton
      >
    </template>
  </UiDialog>
</template>
