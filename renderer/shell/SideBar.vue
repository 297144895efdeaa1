<script setup lang="ts">
import { ArrowDown, ArrowUp, BellOff, Bookmark, Eye, EyeOff } from '@lucide/vue';
import { computed, nextTick, ref } from 'vue';
import { menuListeners, openMenu, type Menu } from '../ui/overlays/menu.ts';
import { vTip } from '../ui/overlays/tip.ts';
import { formatCount } from '../ui/words.ts';
import { useArrangement } from './arrangement.ts';
import { useNavigation } from './navigation.ts';
import { notificationsCommand } from './notifications/command.ts';
import { useNoticeStatus } from './notifications/status.ts';
import { GROUPS, useSections, type Section } from './section.ts';
import SkepMark from './SkepMark.vue';

const sections = useSections();
const arrangement = useArrangement();
const navigation = useNavigation();
const notices = useNoticeStatus();
const dragged = ref<Section | null>(null);
const narrow = matchMedia('(width < 1000px)');

const visible = computed(() => arrangement.arranged(sections));
const hidden = computed(() => sections.filter((section) => !visible.value.includes(section)));
const groups = computed(() =>
  GROUPS.map((name) => ({
    name,
    entries: visible.value
      .filter(({ group }) => group === name)
      .map((section) => ({ section, count: section.count?.() })),
  })).filter(({ entries }) => entries.length > 0),
);

const pinned = computed(() =>
  sections.flatMap(({ id, pinned }) =>
    (pinned?.() ?? []).map((entry) => ({
      ...entry,
      section: id,
      current: entry.current && navigation.section === id,
    })),
  ),
);

function neighbour(section: Section, step: 1 | -1): Section | undefined {
  const group = visible.value.filter((other) => other.group === section.group);
  return group[group.indexOf(section) + step];
}

async function shift(section: Section, step: 1 | -1): Promise<void> {
  const other = neighbour(section, step);
  if (!other) return;
  const focused = document.activeElement as HTMLElement;
  arrangement.move(sections, section.id, other.id);
  // Moving an element drops its focus.
  await nextTick();
  focused.focus();
}

function allowDrop(event: DragEvent, target: Section): void {
  if (dragged.value?.group === target.group) event.preventDefault();
}

function menuOf(section: Section): Menu {
  return {
    label: `Arrange ${section.label}`,
    commands: [
      {
        label: 'Move up',
        icon: ArrowUp,
        shortcut: 'Alt ↑',
        disabled: neighbour(section, -1) ? null : 'It is first in its group.',
        run: () => shift(section, -1),
      },
      {
        label: 'Move down',
        icon: ArrowDown,
        shortcut: 'Alt ↓',
        disabled: neighbour(section, 1) ? null : 'It is last in its group.',
        run: () => shift(section, 1),
      },
      { label: 'Hide', icon: EyeOff, run: () => arrangement.setHidden(section.id, true) },
    ],
  };
}

function listHidden(event: Event): void {
  const commands = hidden.value.map(({ id, label }) => ({
    label: `Show ${label}`,
    icon: Eye,
    run: () => arrangement.setHidden(id, false),
  }));
  openMenu(event, { label: 'Hidden sections', commands });
}
</script>

<template>
  <nav aria-label="Sections">
    <div class="row brand"><SkepMark /><span class="words">Skep</span></div>
    <div class="scroll groups">
      <div v-for="group in groups" :key="group.name" class="group">
        <p class="muted words heading" aria-hidden="true">{{ group.name }}</p>
        <ul :aria-label="group.name">
          <li v-for="{ section, count } in group.entries" :key="section.id">
            <a
              v-tip="() => (narrow.matches ? section.label : null)"
              :href="`#${section.id}`"
              class="row entry inset-focus"
              :class="{ dragged: dragged?.id === section.id }"
              :aria-description="count?.value ? `${count.value} ${count.meaning}` : undefined"
              :aria-current="
                navigation.section === section.id && !pinned.some(({ current }) => current)
                  ? 'page'
                  : undefined
              "
              v-on="menuListeners(() => menuOf(section))"
              @click.prevent="navigation.go(section.id)"
              @auxclick.prevent
              @keydown.alt.up.prevent="shift(section, -1)"
              @keydown.alt.down.prevent="shift(section, 1)"
              @dragstart="dragged = section"
              @dragend="dragged = null"
              @dragover="allowDrop($event, section)"
              @drop.prevent="dragged && arrangement.move(sections, dragged.id, section.id)"
            >
              <component :is="section.icon" />
              <span class="grow words">{{ section.label }}</span>
              <span
                v-if="count?.value"
                aria-hidden="true"
                class="numeric small"
                :class="count.needsYou ? 'badge' : 'muted words'"
                >{{ formatCount(count.value) }}</span
              >
            </a>
          </li>
        </ul>
      </div>
      <div v-if="pinned.length > 0" class="group">
        <p class="muted words heading" aria-hidden="true">Pinned</p>
        <ul aria-label="Pinned">
          <li v-for="entry in pinned" :key="entry.label">
            <a
              v-tip="() => (narrow.matches ? `${entry.label}: ${formatCount(entry.count)}` : null)"
              :href="`#${entry.section}`"
              class="row entry inset-focus"
              draggable="false"
              :aria-current="entry.current ? 'page' : undefined"
              v-on="menuListeners(entry.menu)"
              @click.prevent="entry.open"
              @auxclick.prevent
            >
              <Bookmark />
              <span class="grow truncate words">{{ entry.label }}</span>
              <span class="numeric small muted words">{{ formatCount(entry.count) }}</span>
            </a>
          </li>
        </ul>
      </div>
    </div>
    <button
      v-if="notices.status?.refusal"
      v-tip="'The system refuses them, so the tray icon shows them instead.'"
      type="button"
      class="row entry restore"
      @click="notificationsCommand.run"
    >
      <BellOff class="toned tone-bad" /><span class="words">Notifications blocked</span>
    </button>
    <button
      v-if="hidden.length > 0"
      type="button"
      class="row entry muted restore"
      aria-haspopup="menu"
      @click="listHidden"
    >
      <EyeOff /><span class="words">{{ hidden.length }} hidden</span>
    </button>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex: none;
  flex-direction: column;
  width: 208px;
  border-right: 1px solid var(--line);
  background: var(--frame);
}
.brand {
  height: 46px;
  padding: 0 16px;
  font-size: 15px;
  font-weight: 650;
  letter-spacing: -0.01em;
}
.brand svg {
  flex: none;
  width: 19px;
  margin-top: -2px;
}
.groups {
  padding: 0 8px;
}
.group {
  margin-top: 10px;
}
.heading {
  padding: 0 10px 3px;
  font-size: 11px;
}
.entry {
  position: relative;
  gap: 10px;
  height: 30px;
  margin-bottom: 1px;
  padding: 0 8px 0 10px;
  border-radius: var(--radius);
  color: var(--soft);
  cursor: default;
  text-decoration: none;
}
.entry:hover {
  background: var(--hover);
  color: var(--text);
}
.entry[aria-current] {
  background: var(--chosen);
  color: var(--text);
  font-weight: 520;
}
.dragged {
  opacity: 0.5;
}
.badge {
  min-width: 20px;
  margin-right: -3px;
  padding: 0 6px;
  border-radius: 9px;
  background: var(--amber-fill);
  color: var(--on-amber);
  font-size: 11px;
  font-weight: 650;
  line-height: 18px;
  text-align: center;
}
.restore {
  margin: 4px 8px;
}
@media (width < 1000px) {
  nav {
    width: 52px;
  }
  .words {
    position: absolute;
    width: 1px;
    padding: 0;
    overflow: hidden;
    clip-path: inset(50%);
  }
  .group + .group {
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
  .entry {
    height: 34px;
  }
  .badge {
    position: absolute;
    top: -2px;
    right: 0;
    min-width: 15px;
    padding: 0 4px;
    font-size: 10px;
    line-height: 15px;
  }
}
</style>
