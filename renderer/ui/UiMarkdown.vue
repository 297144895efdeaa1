<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import { desktop } from '../bridge.ts';
import { renderMarkdown } from './markdown.ts';
import { useOverlays } from './overlays/store.ts';

const { text, follow } = defineProps<{
  text: string;
  /** Makes `#12` and `acme/api#12` links, and opens them. */
  follow?: (reference: string) => unknown;
}>();
const overlays = useOverlays();
const root = useTemplateRef<HTMLElement>('root');

watchPostEffect(() => root.value?.replaceChildren(renderMarkdown(text, Boolean(follow))));

function followLink(event: MouseEvent): void {
  const link = (event.target as HTMLElement).closest('a');
  if (!link) return;
  event.preventDefault();
  void overlays.attempt(link, () =>
    link.dataset.reference ? follow?.(link.dataset.reference) : desktop('openLink', { url: link.href }),
  );
}
</script>

<template>
  <div ref="root" class="markdown wrap" @click="followLink" @auxclick.prevent />
</template>

<style>
.markdown {
  line-height: 1.6;
  & > * + *,
  & blockquote > * + * {
    margin-top: 10px;
  }
  & > * + :is(h3, h4, h5, h6) {
    margin: 18px 0 0;
  }
  & :is(h4, h5, h6) {
    margin-bottom: 0;
    font-size: inherit;
    font-weight: 600;
  }
  & h3 {
    font-size: 14px;
  }
  & :is(ul, ol) {
    padding-left: 22px;
    list-style: revert;
  }
  & li:has(> input, > p > input) {
    list-style: none;
  }
  & li input {
    margin: 0 6px 0 -19px;
    accent-color: var(--green);
    pointer-events: none;
    vertical-align: -2px;
  }
  & a {
    color: var(--blue);
    text-underline-offset: 2px;
  }
  & :not(pre) > code {
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--chosen);
  }
  & pre {
    padding: 10px 12px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--frame);
    white-space: pre-wrap;
  }
  & blockquote {
    margin-inline: 0;
    margin-bottom: 0;
    padding-left: 12px;
    border-left: 2px solid var(--line-strong);
    color: var(--muted);
  }
  & hr {
    border: 0;
    border-top: 1px solid var(--line);
  }
  & table {
    width: 100%;
    border-collapse: collapse;
  }
  & :is(th, td) {
    padding: 5px 14px 5px 0;
    border-bottom: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }
  & :is(th, td):first-child {
    min-width: 110px;
  }
  & th {
    color: var(--muted);
    font-size: var(--small);
    font-weight: 500;
  }
}
</style>
