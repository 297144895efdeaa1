import type { EventEmitter } from 'node:events';
import { net, powerMonitor, powerSaveBlocker } from 'electron';
import type { Power, PowerEvent } from '../engine/host.ts';

const EVENTS: PowerEvent[] = ['suspend', 'resume', 'on-ac', 'on-battery'];

export const power: Power = {
  onBattery: () => powerMonitor.isOnBatteryPower(),
  isOnline: () => net.isOnline(),
  onChange(listener) {
    const monitor: EventEmitter = powerMonitor;
    const stops = EVENTS.map((event) => {
      const tell = (): void => listener(event);
      monitor.on(event, tell);
      return () => monitor.off(event, tell);
    });
    return () => stops.forEach((stop) => stop());
  },
};

/** The screen may still go dark, and closing the lid still sleeps. */
export function keepAwake(): () => void {
  const blocker = powerSaveBlocker.start('prevent-app-suspension');
  return () => void powerSaveBlocker.stop(blocker);
}
