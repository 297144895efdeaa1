/** Titles come from strangers, and a terminal would obey the control characters in them. */
function plain(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}

export function printLine(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${text.split('\n').map(plain).join('\n')}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value ?? null, null, process.stdout.isTTY ? 2 : undefined)}\n`);
}

export function printTable(rows: string[][], whenEmpty: string): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  const lines = rows.map((row) =>
    row
      .map((cell, column) => plain(cell).padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
  printLine(lines.join('\n') || whenEmpty);
}
