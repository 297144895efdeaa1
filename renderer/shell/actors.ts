import { Bot, Cog, UserRound } from '@lucide/vue';
import type { Component } from 'vue';
import type { Actor } from '#contract/intents.ts';

export const ACTORS: Record<Actor, { name: string; icon: Component }> = {
  owner: { name: 'You', icon: UserRound },
  skep: { name: 'Skep', icon: Cog },
  agent: { name: 'Agent', icon: Bot },
};
