<script setup lang="ts">
import { Paperclip } from '@lucide/vue';
import type { RunDetail } from '#contract/runs.ts';
import { formatSize } from '../../../ui/words.ts';
import { useNavigation } from '../../navigation.ts';
import ChatBubble from './ChatBubble.vue';

defineProps<{ run: RunDetail }>();
const navigation = useNavigation();
</script>

<template>
  <ChatBubble label="Request" :at="run.createdAt" :note="run.recipe ? `Recipe ${run.recipe}` : undefined">
    <button v-if="run.item" type="button" class="text-link" @click="navigation.showItem(run.item, 'text')">
      {{ run.item }} {{ run.title }}
    </button>
    <p v-if="run.outcome !== 'review' && (run.task || !run.item)">{{ run.task ?? run.title }}</p>
    <ul v-if="run.attachments.length > 0" class="small" aria-label="Attachments">
      <li v-for="({ name, size }, index) in run.attachments" :key="index" class="row">
        <Paperclip class="muted" /><span>{{ name }}</span
        ><span class="muted">{{ formatSize(size) }}</span>
      </li>
    </ul>
  </ChatBubble>
</template>
