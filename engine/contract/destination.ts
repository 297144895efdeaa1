/** Where a notification, a link or an Inbox entry leads. */
export type Destination =
  | { item: string; show: 'diff' | 'text' }
  | { run: string; show: 'diff' | 'terminal' | 'chat' | 'history' }
  | { section: string; tab?: string };
