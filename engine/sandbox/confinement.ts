/**
 * What one confined process may touch. The owner's home folder and SKEP_HOME are hidden, apart from what is
 * listed here, the usual toolchain folders and Skep's own program files. Paths are literal and absolute.
 */
export interface Confinement {
  read: string[];
  write: string[];
  /** Paths inside `write` that must not change. */
  protect: string[];
  /** Reached through the sandbox's proxy: `example.com`, `*.example.com`, with an optional port. */
  hosts: string[];
  /** More hosts, from the repository's settings. They can be replaced while the process runs. */
  repoHosts?: string[];
  /** Hosts that the program tries once as it starts, and does without. That one refusal is not reported. */
  needlessHosts?: string[];
  /** Ports on the laptop's loopback that answer at the same address inside. */
  ports: number[];
  /**
   * Lets it open servers of its own on macOS, where that also lets it reach every port on the loopback.
   * On Linux it always can, on a loopback of its own.
   */
  listen?: boolean;
}

export type SandboxStatus =
  { available: true } | { available: false; cause: string; remedy: string; command: string | null };
