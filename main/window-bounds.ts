import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow, type Rectangle } from 'electron';
import { z } from 'zod';
import { messageOf } from '../engine/contract/errors.ts';

const placementSchema = z.object({
  bounds: z.object({ x: z.int32(), y: z.int32(), width: z.int32().min(1), height: z.int32().min(1) }),
  maximized: z.boolean(),
});

export interface Placement {
  bounds: Partial<Rectangle>;
  maximized: boolean;
}

const FIRST_SIZE = { width: 1440, height: 900 };

function placementFile(): string {
  return join(app.getPath('userData'), 'window.json');
}

function readPlacement(): z.output<typeof placementSchema> | null {
  try {
    return placementSchema.parse(JSON.parse(readFileSync(placementFile(), 'utf8')));
  } catch {
    return null;
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** Where the window was last, moved onto a screen that is still plugged in. */
export function recallPlacement(): Placement {
  const saved = readPlacement();
  const area = (saved ? screen.getDisplayMatching(saved.bounds) : screen.getPrimaryDisplay()).workArea;
  const wanted = saved?.bounds ?? FIRST_SIZE;
  const width = Math.min(wanted.width, area.width);
  const height = Math.min(wanted.height, area.height);
  if (!saved) return { bounds: { width, height }, maximized: false };
  const x = clamp(saved.bounds.x, area.x, area.x + area.width - width);
  const y = clamp(saved.bounds.y, area.y, area.y + area.height - height);
  return { bounds: { x, y, width, height }, maximized: saved.maximized };
}

export function rememberPlacement(window: BrowserWindow): void {
  const placement: Placement = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
  try {
    writeFileSync(placementFile(), JSON.stringify(placement));
  } catch (error) {
    console.error(`Skep could not remember the window's size: ${messageOf(error)}`);
  }
}
