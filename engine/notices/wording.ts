const LINES_LISTED = 4;

/** The title and body of one message about several events, each of which has a line. */
export function summarise(
  events: { isEntry: boolean; line: string }[],
  isAfterQuiet: boolean,
): { title: string; body: string } {
  const needs = events.filter(({ isEntry }) => isEntry).length;
  const updates = events.length - needs;
  const counts = [
    needs > 0 && (needs === 1 ? '1 thing needs you' : `${needs} things need you`),
    updates > 0 && (updates === 1 ? '1 update' : `${updates} updates`),
  ];
  const lines = [...Map.groupBy(events, ({ line }) => line)];
  const listed = lines.slice(0, LINES_LISTED);
  const more = lines.slice(LINES_LISTED).flatMap(([, alike]) => alike).length;
  return {
    title: `${isAfterQuiet ? 'During quiet hours: ' : ''}${counts.filter(Boolean).join(', and ')}`,
    body: [
      ...listed.map(([line, alike]) => (alike.length > 1 ? `${line} (${alike.length})` : line)),
      ...(more > 0 ? [`and ${more} more`] : []),
    ].join('\n'),
  };
}
