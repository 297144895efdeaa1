import type { Virtualizer } from '@tanstack/vue-virtual';
import { nextTick, shallowRef, type Ref, type ShallowRef } from 'vue';
import type { Row } from './rows.ts';
import type { DiffRows } from './use-rows.ts';

export interface Place {
  path: string | null;
  /** In the new version of the file. */
  line: number | null;
}

export interface Jumps {
  /** The row that the last jump led to. */
  marked: ShallowRef<Row | null>;
  /** To the next or previous file or remark, and from the last around to the first. */
  step: (kind: 'file' | 'remark', by: 1 | -1) => Promise<void>;
  goToFile: (path: string) => void;
  reveal: (place: Place) => Promise<void>;
}

export function useJumps(
  { rows, files, collapsed, remarksByFile }: DiffRows,
  virtualizer: Ref<Virtualizer<HTMLElement, Element>>,
): Jumps {
  const marked = shallowRef<Row | null>(null);

  function jumpTo(row: Row | undefined): void {
    if (!row) return;
    marked.value = row;
    // A row that holds the focus would lose it once it is out of sight.
    virtualizer.value.scrollElement?.focus({ preventScroll: true });
    const align = row.kind === 'file' ? 'start' : 'center';
    virtualizer.value.scrollToIndex(rows.value.indexOf(row), { align });
  }

  async function step(kind: 'file' | 'remark', by: 1 | -1): Promise<void> {
    if (kind === 'remark') for (const path of remarksByFile.value.keys()) collapsed.delete(path!);
    await nextTick();
    const { startIndex = 0, endIndex = 0 } = virtualizer.value.range ?? {};
    // The last rows cannot be scrolled to the top, so a mark that is still in sight counts for more than the top row.
    const mark = rows.value.findIndex(({ key }) => key === marked.value?.key);
    const top = kind === 'file' ? startIndex : startIndex - 0.5;
    const here = mark >= startIndex && mark <= endIndex ? mark : top;
    const ahead = (row: Row, index: number): boolean => row.kind === kind && (index - here) * by > 0;
    const search = by === 1 ? 'find' : 'findLast';
    jumpTo(rows.value[search](ahead) ?? rows.value[search]((row) => row.kind === kind));
  }

  async function reveal({ path, line }: Place): Promise<void> {
    collapsed.delete(path!);
    await nextTick();
    jumpTo(
      rows.value.find(
        (row) => row.kind === 'remark' && row.remark.path === path && row.remark.line === line,
      ) ??
        rows.value.find(
          (row) => row.kind === 'code' && line && row.line.path === path && row.line.after === line,
        ) ??
        files.value.get(path!)?.rows[0],
    );
  }

  function goToFile(path: string): void {
    jumpTo(files.value.get(path)?.rows[0]);
  }

  return { marked, step, goToFile, reveal };
}
