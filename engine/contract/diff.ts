export interface FileDiff {
  path: string;
  /** The earlier path of a renamed file. */
  from: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  additions: number;
  deletions: number;
  /** Unified hunks, from the first `@@` line. Empty when only the name or mode changed. */
  patch: string;
  /** A change of file mode in words, such as "now executable" or "a symbolic link". */
  mode: string | null;
  /** Why `patch` is left out. */
  omitted: 'binary' | 'too-large' | null;
}

export interface Diff {
  baseSha: string;
  headSha: string;
  files: FileDiff[];
}
