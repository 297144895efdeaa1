import { FloodGate } from '#contract/flood.ts';
import { ACK_STEP, type TerminalEvent } from '#contract/terminal.ts';
import type { Screen } from './screen.ts';

export interface Connection {
  /** Tells the engine the size of the box. With `claims`, the terminal takes it over any other view's. */
  offerSize: (claims: boolean) => void;
  close: () => void;
}

export function connect(id: string, screen: Screen, onLive: (live: boolean) => void): Connection {
  const { terminal } = screen;
  let open = true;
  /** Replaced at each `screen`, which zeroes the engine's count: earlier output must not be acknowledged after it. */
  let parsed = { characters: 0 };

  function offerSize(claims: boolean): void {
    const room = open ? screen.room() : null;
    if (!room) return;
    link.resize(room.cols, room.rows, claims);
    screen.shrinkToFit();
  }

  function showScreen({ data, cols, rows }: Extract<TerminalEvent, { type: 'screen' }>): void {
    parsed = { characters: 0 };
    // Writes are queued, so the reset waits its turn behind them.
    terminal.write('', () => {
      terminal.reset();
      terminal.resize(cols, rows);
    });
    terminal.write(data);
  }

  function showData(data: string, standsFor: number): void {
    const count = parsed;
    terminal.write(data, () => {
      count.characters += standsFor;
      if (!open || count !== parsed || count.characters < ACK_STEP) return;
      const steps = count.characters - (count.characters % ACK_STEP);
      count.characters -= steps;
      link.acknowledge(steps);
    });
  }

  const gate = new FloodGate(
    () => ({ rows: terminal.rows, scrollback: terminal.options.scrollback! }),
    showData,
  );
  const link = window.skep.attachTerminal(id, (event) => {
    if (event.type === 'data') return gate.write(event.data);
    gate.flush();
    if (event.type === 'screen') showScreen(event);
    else if (event.type === 'size') terminal.write('', () => terminal.resize(event.cols, event.rows));
    else onLive(event.live);
  });
  const typing = terminal.onData((data) => link.write(data));
  offerSize(true);

  return {
    offerSize,
    close: () => {
      gate.flush();
      open = false;
      typing.dispose();
      link.close();
    },
  };
}
