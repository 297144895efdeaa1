import { createHash } from 'node:crypto';

/** The Desktop Entry Specification unescapes a value first, and then the quotes inside it. */
function quoted(argument: string): string {
  const inQuotes = argument.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${inQuotes.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"`;
}

/** The name is one that only Skep would write, and differs for each SKEP_HOME. */
export function autostartName(homeRoot: string): string {
  return `skep-${createHash('sha256').update(homeRoot).digest('hex').slice(0, 8)}.desktop`;
}

export function autostartEntry(command: string[]): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Skep',
    'Comment=Written by Skep for its setting laptop.start_at_login',
    `Exec=${command.map(quoted).join(' ')}`,
    'Icon=skep',
    '',
  ].join('\n');
}
