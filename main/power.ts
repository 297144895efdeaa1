import type { EventEmitter } from 'node:events';
import { powerMonitor } from 'electron';
import type { Power } from '../engine/host.ts';

const EVENTS = ['resume', 'on-ac', 'on-battery'];

export const power: Power = {
  onBattery: () => powerMonitor.isOnBatteryPower(),
  onChange(listener) {
    const monitor: EventEmitter = powerMonitor;
    for (const event of EVENTS) monitor.on(event, listener);
    return () => EVENTS.forEach((event) => monitor.off(event, listener));
  },
};
