import type { Laptop } from '../contract/governor.ts';

export interface LaptopWatch {
  read(): Laptop;
  close(): void;
}

export function watchLaptop(): LaptopWatch {
  const laptop = {
    onBattery: false,
    batteryPercent: null,
    online: true,
    load: null,
    freeMemoryMb: null,
    freeDiskMb: null,
    wokeAt: null,
  };
  return { read: () => laptop, close() {} };
}
