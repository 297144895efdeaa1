import { app } from 'electron';
import { messageOf } from '../engine/contract/errors.ts';
import type { Engine } from '../engine/host.ts';

/** Holds every way of quitting until the engine has ended its processes. Call it once the app is ready. */
export function closeEngineOnQuit(engine: Promise<Engine>): void {
  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    const started = await engine.catch(() => null);
    try {
      await started?.close();
      app.exit(started ? 0 : 1);
    } catch (error) {
      console.error(`Skep did not shut down cleanly: ${messageOf(error)}`);
      app.exit(1);
    }
  };
  app.on('will-quit', (event) => {
    event.preventDefault();
    closing ??= close();
  });
}
