import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { SkepError } from '../engine/contract/errors.ts';
import { SOUND_IDS, type OwnSounds, type Sound } from '../engine/contract/sounds.ts';
import { SoundPlayer } from './sound-player.ts';

const keptFile = z.object({ name: z.string(), base64: z.base64() });
type KeptFile = z.output<typeof keptFile>;

/** Plays Skep's sounds, and keeps a copy of each file that the owner chose in place of one. */
export class Sounds {
  readonly #folder: string;
  readonly #player = new SoundPlayer();
  readonly #broken = new Set<Sound>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async play(sounds: Sound[], volume: number): Promise<void> {
    for (const sound of sounds) {
      const file = await this.#read(sound);
      if (await this.#player.ask('play', sound, volume, file?.base64 ?? null)) this.#broken.delete(sound);
      else this.#broken.add(sound);
    }
  }

  async list(): Promise<OwnSounds> {
    const own: OwnSounds = {};
    for (const sound of SOUND_IDS) {
      const file = await this.#read(sound);
      if (file) own[sound] = { name: file.name, isBroken: this.#broken.has(sound) };
    }
    return own;
  }

  /** A file that is refused leaves the present sound as it is. */
  async choose(sound: Sound, { name, data }: { name: string; data: Uint8Array }): Promise<void> {
    const base64 = Buffer.from(data).toString('base64');
    if (!(await this.#player.ask('canPlay', base64)))
      throw new SkepError(
        'invalid',
        `${name} is not a sound that Skep can play. Choose a WAV, MP3, Ogg or FLAC file.`,
      );
    await mkdir(this.#folder, { recursive: true });
    await writeFileAtomic(this.#pathOf(sound), JSON.stringify({ name, base64 } satisfies KeptFile));
    this.#broken.delete(sound);
  }

  async reset(sound: Sound): Promise<void> {
    await rm(this.#pathOf(sound), { force: true });
  }

  #pathOf(sound: Sound): string {
    return join(this.#folder, `${sound}.json`);
  }

  async #read(sound: Sound): Promise<KeptFile | null> {
    const text = await readFile(this.#pathOf(sound), 'utf8').catch(() => null);
    if (text === null) return null;
    try {
      return keptFile.parse(JSON.parse(text));
    } catch {
      this.#broken.add(sound);
      return { name: 'Your file', base64: '' };
    }
  }
}
