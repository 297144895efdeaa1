import { ACK_STEP, type TerminalEvent } from '#contract/terminal.ts';
import type { Screen } from './screen.ts';

export interface Connection {
  /** Fits the screen to its box and gives the process that size. */
  claimSize: () => void;
  close: () => void;
}

export function connect(id: string, { terminal, fit }: Screen, onLive: (live: boolean) => void): Connection {
  let open = true;
  let sized = false;
  /** Replaced at each `screen`, which zeroes the engine's count: earlier output must not be acknowledged after it. */
  let parsed = { characters: 0 };

  function claimSize(): void {
    if (!open || !sized) return;
    fit();
    link.resize(terminal.cols, terminal.rows);
  }

  function showScreen({ data, cols, rows }: Extract<TerminalEvent, { type: 'screen' }>): void {
    parsed = { characters: 0 };
    // Writes are queued, so the reset waits its turn behind them.
    terminal.write('', () => {
      terminal.reset();
      terminal.resize(cols, rows);
    });
    terminal.write(data, () => {
      // A later screen may carry another view's size; answering it would make the two fight.
      if (sized) return;
      sized = true;
      claimSize();
    });
  }

  function showData(data: string): void {
    const count = parsed;
    terminal.write(data, () => {
      count.characters += data.length;
      if (!open || count !== parsed || count.characters < ACK_STEP) return;
      const steps = count.characters - (count.characters % ACK_STEP);
      count.characters -= steps;
      link.acknowledge(steps);
    });
  }

  const link = window.skep.attachTerminal(id, (event) => {
    if (event.type === 'screen') showScreen(event);
    else if (event.type === 'data') showData(event.data);
    else onLive(event.live);
  });
  const typing = terminal.onData((data) => link.write(data));

  return {
    claimSize,
    close: () => {
      open = false;
      typing.dispose();
      link.close();
    },
  };
}
