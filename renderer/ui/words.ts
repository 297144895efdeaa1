const numbers = new Intl.NumberFormat();

export function formatCount(count: number): string {
  return numbers.format(count);
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

/** `acme/api#12` becomes `api#12`. */
export function shortRef(ref: string): string {
  return ref.slice(ref.indexOf('/') + 1);
}

/** `#12` within its own repository, and `acme/api#12` anywhere else. */
export function localRef(ref: string, repo: string): string {
  return ref.toLowerCase().startsWith(`${repo.toLowerCase()}#`) ? ref.slice(repo.length) : ref;
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'KiB'] : [bytes / 1024 ** 2, 'MiB'];
  // Rounded up, so that a file over a limit never reads as at it.
  return `${Math.ceil(amount * 10) / 10} ${unit}`;
}

/** A time of day, with its date unless that is today's. */
export function formatMoment(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return new Date(at).toLocaleString([], { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' });
}
