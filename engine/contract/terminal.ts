/** A view acknowledges output once it has parsed this many characters. It must not exceed the low mark. */
export const ACK_STEP = 5_000;

export type TerminalEvent =
  /** Reset, take this size and show this. It comes first, and again after a gap. It is not acknowledged. */
  | { type: 'screen'; data: string; cols: number; rows: number }
  | { type: 'data'; data: string }
  /** What follows was drawn for this size, which may be another view's. */
  | { type: 'size'; cols: number; rows: number }
  /** Whether a process is running in the terminal now. */
  | { type: 'live'; live: boolean };

/** One view's hold on a terminal. It outlives the processes that run there one after another. */
export interface TerminalLink {
  write(data: string): void;
  /** Says what fits this view. The terminal has the size of the view that claimed last; by default this does. */
  resize(cols: number, rows: number, claims?: boolean): void;
  acknowledge(characters: number): void;
  close(): void;
}
