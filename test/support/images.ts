import { readFileSync } from 'node:fs';

export const PNG = readFileSync(new URL('../../resources/icon.png', import.meta.url));
