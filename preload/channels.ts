/** The IPC channels. The first two are request and reply; each of the others opens a message port. */
export const CHANNELS = {
  call: 'skep:call',
  desktop: 'skep:desktop',
  view: 'skep:view',
  terminal: 'skep:terminal',
  navigation: 'skep:navigation',
} as const;
