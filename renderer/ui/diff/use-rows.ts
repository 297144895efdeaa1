import { isEqual } from 'es-toolkit';
import { computed, reactive, type ComputedRef } from 'vue';
import type { Diff, FileDiff } from '#contract/diff.ts';
import { hasInvisible } from '../reveal.ts';
import { inheritKeys, remarkRow, rowsOf, withRemarks, type Remark, type Row } from './rows.ts';

/** Most code has none of these, which is far quicker to find out. */
const NOT_PLAIN = /[^\t\n -~]/;

interface ReadFile {
  file: FileDiff;
  rows: Row[];
  invisible: boolean;
}

export interface DiffRows {
  rows: ComputedRef<Row[]>;
  /** By path. */
  files: ComputedRef<Map<string, ReadFile>>;
  remarksByFile: ComputedRef<Map<string | null, Remark[]>>;
  collapsed: Set<string>;
}

export function useRows(diff: () => Diff, remarks: () => Remark[]): DiffRows {
  const collapsed = reactive(new Set<string>());

  // A live diff is read again and again. A file that is as it was keeps its rows, and with them its colours.
  const files = computed((earlier?: Map<string, ReadFile>) => {
    const read = (file: FileDiff): ReadFile => {
      const known = earlier?.get(file.path);
      if (known && isEqual(known.file, file)) return known;
      const rows = rowsOf(file);
      if (known) inheritKeys(rows, known.rows);
      const invisible = [file.path, file.patch].some((text) => NOT_PLAIN.test(text) && hasInvisible(text));
      return { file, rows, invisible };
    };
    return new Map(diff().files.map((file) => [file.path, read(file)]));
  });

  /** Under null are those about no file in the diff. */
  const remarksByFile = computed(() =>
    Map.groupBy(remarks(), ({ path }) => (path !== null && files.value.has(path) ? path : null)),
  );

  const rows = computed(() => {
    const general = remarksByFile.value.get(null) ?? [];
    const byFile = [...files.value].map(([path, { rows }]) =>
      collapsed.has(path) ? rows.slice(0, 1) : withRemarks(rows, remarksByFile.value.get(path) ?? []),
    );
    return general.map((remark) => remarkRow(remark, remark.path !== null)).concat(...byFile);
  });

  return { rows, files, remarksByFile, collapsed };
}
