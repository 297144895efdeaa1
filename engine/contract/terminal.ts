/** A view acknowledges output once it has parsed this many characters. It must not exceed the low mark. */
export const ACK_STEP = 5_000;

export type TerminalEvent =
  /** Reset, take this size and show this. Always the first event; it is not acknowledged. */
  | { type: 'screen'; data: string; cols: number; rows: number }
  | { type: 'data'; data: string }
  /** Whether a process is running in the terminal now. */
  | { type: 'live'; live: boolean };

/** One view's hold on a terminal. It outlives the processes that run there one after another. */
export interface TerminalLink {
  write(data: string): void;
  resize(cols: number, rows: number): void;
  acknowledge(characters: number): void;
  close(): void;
}
