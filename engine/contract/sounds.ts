/** When a burst has more kinds than it may play, the earlier ones are heard. */
export const SOUNDS = {
  'needs-you': { label: 'Needs you', builtIn: 'two bells' },
  merged: { label: 'Merged', builtIn: 'a rising chord' },
  opened: { label: 'Opened', builtIn: 'a short buzz' },
} as const;
export type Sound = keyof typeof SOUNDS;
export const SOUND_IDS = Object.keys(SOUNDS) as [Sound, ...Sound[]];

export const MAX_SOUND_BYTES = 4 * 2 ** 20;

/** The owner's files. The built-in sound stands in for one that `isBroken`. */
export type OwnSounds = Partial<Record<Sound, { name: string; isBroken: boolean }>>;

/** What the page that plays sounds offers the main process. Files travel as base64. */
export interface SoundPage {
  canPlay(file: string): Promise<boolean>;
  /** Settles at the end of the sound. False if the file could not be played, so that the built-in sound was. */
  play(sound: Sound, volume: number, file: string | null): Promise<boolean>;
}
