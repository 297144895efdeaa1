import { isIP } from 'node:net';

// An entry of a host list is `example.com` or `*.example.com`, for every port, or either with one port.

const WEB_PORTS = [80, 443];
const NAME = /^(?=.{1,253}$)[a-z\d_-]{1,63}(\.[a-z\d_-]{1,63})*$/;
/** Inside the sandbox on Linux these belong to its proxy. */
const PROXY_PORTS = [1080, 3128];

function split(entry: string): { name: string; port: number | null } {
  const [, name = '', port] = /^(.*?)(?::(\d+))?$/s.exec(entry.toLowerCase())!;
  return { name, port: port ? Number(port) : null };
}

function isLoopbackName(name: string): boolean {
  return name === 'localhost' || name.endsWith('.localhost');
}

/** The entry for a destination that confined code named, spelt as it would be dialled. Null if it is no host. */
export function hostEntry(host: string, port: number): string | null {
  if (!Number.isInteger(port) || port < 1 || port > 65_535) return null;
  const bare = host.replace(/^\[(.*)\]$/, '$1');
  const isV6 = isIP(bare) === 6;
  if (!isV6 && !/^[\w.-]+$/.test(bare)) return null;
  // This is what turns `127.1` and `0x7f000001` into the address that they mean.
  const name = URL.parse(`http://${isV6 ? `[${bare}]` : bare}/`)?.hostname.replace(/\.$/, '');
  if (!name || !(isV6 || NAME.test(name))) return null;
  return WEB_PORTS.includes(port) && isOrdinaryName(name) ? name : `${name}:${port}`;
}

/**
 * Whether it is a dotted name, and not one for the loopback. The proxy refuses such a name when it resolves to
 * this computer or to a link-local address, but takes a listed address or `localhost` at its word.
 */
export function isOrdinaryName(entry: string): boolean {
  const { name } = split(entry);
  const isNumeric = /(^|\.)(\d+|0x[\da-f]*)$/.test(name);
  return NAME.test(name) && name.includes('.') && !isNumeric && !isLoopbackName(name);
}

/** Whether the sandbox takes this entry. One that it does not take would keep every process from starting. */
export function isListable(entry: string): boolean {
  const { name, port } = split(entry);
  const domain = name.replace(/^\*\./, '');
  const isPort = port === null || (port >= 1 && port <= 65_535 && entry.endsWith(`:${port}`));
  return isPort && (name === 'localhost' || (NAME.test(domain) && domain.includes('.')));
}

/** Whether a list lets through what `hostEntry` spelt. */
export function listAllows(list: string[], entry: string): boolean {
  const { name, port } = split(entry);
  return list.map(split).some((listed) => {
    const isName = listed.name.startsWith('*.') ? name.endsWith(listed.name.slice(1)) : name === listed.name;
    return isName && (listed.port === null || listed.port === (port ?? 443));
  });
}

/** The listed ports on the loopback that can be offered at the same address inside the sandbox. */
export function loopbackPorts(list: string[]): number[] {
  return list
    .map(split)
    .flatMap(({ name, port }) =>
      ['localhost', '127.0.0.1'].includes(name) && port && port >= 1024 && !PROXY_PORTS.includes(port)
        ? port
        : [],
    );
}

/** With no port, the loopback's name stands for all of its ports. */
export function opensLoopback(list: string[]): boolean {
  return list.some((entry) => ['localhost', '127.0.0.1'].includes(entry.toLowerCase()));
}
