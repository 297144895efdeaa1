import type { Message } from '#contract/conversation.ts';

/** One message, or the tool calls between two. */
export type Turn = { id: number; message: Message } | { id: number; tools: Message[] };

export function turnsOf(messages: Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.kind !== 'tool') turns.push({ id: message.id, message });
    else if (last && 'tools' in last) last.tools.push(message);
    else turns.push({ id: message.id, tools: [message] });
  }
  return turns;
}
