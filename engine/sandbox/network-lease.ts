import { randomBytes } from 'node:crypto';
import type { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import type { Confinement } from './confinement.ts';
import { hostEntry } from './host-names.ts';

/** Confined code chooses the names, and must not be able to flood the engine with them. */
const MOST_REFUSALS = 50;
/** srt tells of a refusal only in these words. Others, such as a name that leads to the loopback, have no remedy. */
const NOT_LISTED = /^deny network-outbound (\S+):(\d+) \(host is not on the allow list\)$/;

/** One process's rights at srt's proxy, for as long as it runs. */
export class NetworkLease {
  /** Whoever knows this has the process's hosts. */
  readonly id = randomBytes(18).toString('hex');
  /** Told once of each host that the proxy refuses. */
  onRefused: (host: string) => void = () => {};
  readonly #manager: typeof SandboxManager;
  readonly #fixed: string[];
  readonly #refused = new Set<string>();
  readonly #needless: Set<string>;
  #unsubscribe: (() => void) | null;

  constructor(manager: typeof SandboxManager, { hosts, ports, repoHosts = [], needlessHosts }: Confinement) {
    this.#needless = new Set(needlessHosts);
    this.#manager = manager;
    this.#fixed = [...hosts, ...ports.map((port) => `127.0.0.1:${port}`)];
    this.#register(repoHosts);
    const encodedId = Buffer.from(this.id).toString('base64');
    this.#unsubscribe = manager.getSandboxViolationStore().subscribe((violations) => {
      const latest = violations.at(-1);
      if (latest?.encodedCommand === encodedId) this.#report(latest.line);
    });
  }

  /** Holds from the next connection on. */
  setRepoHosts(hosts: string[]): void {
    if (this.#unsubscribe) this.#register(hosts);
  }

  end(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = null;
    this.#manager.unregisterCommandNetworkLists(this.id);
  }

  #register(repoHosts: string[]): void {
    this.#manager.registerCommandNetworkLists(this.id, { allowedDomains: [...this.#fixed, ...repoHosts] });
  }

  #report(line: string): void {
    const [, name, port] = NOT_LISTED.exec(line) ?? [];
    const host = name && hostEntry(name, Number(port));
    if (!host || this.#needless.delete(host)) return;
    if (this.#refused.has(host) || this.#refused.size >= MOST_REFUSALS) return;
    this.#refused.add(host);
    this.onRefused(host);
  }
}
