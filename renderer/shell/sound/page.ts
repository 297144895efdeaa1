// The whole of sound.html: a page with no window, no bridge and no Vue, which the main process loads to play a sound.
import type { SoundPage } from '#contract/sounds.ts';
import { playTune } from './tunes.ts';

declare global {
  interface Window {
    sounds: SoundPage;
  }
}

/** A whole song would hold up the next sound. */
const LONGEST_MS = 10_000;

let context: AudioContext | undefined;

/** An audio element decodes as it plays. Web Audio would hold all of a long file, unpacked, in memory. */
async function playFile(file: string, gain: number, until: 'playing' | 'ended'): Promise<boolean> {
  const audio = new Audio(URL.createObjectURL(new Blob([Uint8Array.fromBase64(file)])));
  const outcome = Promise.withResolvers<boolean>();
  const limit = setTimeout(() => outcome.resolve(audio.currentTime > 0), LONGEST_MS);
  audio.volume = gain;
  audio.addEventListener(until, () => outcome.resolve(audio.duration > 0));
  audio.addEventListener('error', () => outcome.resolve(false));
  audio.play().catch(() => outcome.resolve(false));
  const played = await outcome.promise;
  clearTimeout(limit);
  audio.pause();
  URL.revokeObjectURL(audio.src);
  return played;
}

window.sounds = {
  canPlay: (file) => playFile(file, 0, 'playing'),
  async play(sound, volume, file) {
    // Loudness is heard roughly as the root of the level.
    const gain = (volume / 100) ** 2;
    if (file !== null && (await playFile(file, gain, 'ended'))) return true;
    await playTune(sound, (context ??= new AudioContext()), gain);
    return file === null;
  },
};
