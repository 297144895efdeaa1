import type { Sound } from '#contract/sounds.ts';

interface Note {
  /** In seconds, as is `lasts`. */
  at: number;
  lasts: number;
  hertz: number;
  level: number;
  wave?: OscillatorType;
  /** The pitch that it slides to. */
  reaches?: number;
}

const ATTACK_SECONDS = 0.012;
const INAUDIBLE = 0.0005;
const BRIGHTEST_HERTZ = 3_000;

/** A note and the fainter, briefer octave above it. */
function bell(at: number, hertz: number, lasts: number): Note[] {
  return [
    { at, hertz, lasts, level: 0.4 },
    { at, hertz: 2 * hertz, lasts: lasts / 2, level: 0.1 },
  ];
}

const TUNES: Record<Sound, Note[]> = {
  'needs-you': [...bell(0, 880, 0.6), ...bell(0.2, 659.3, 0.8)],
  merged: [
    ...bell(0, 523.3, 0.3),
    ...bell(0.09, 659.3, 0.3),
    ...bell(0.18, 784, 0.3),
    ...bell(0.27, 1046.5, 0.7),
  ],
  // Two pitches this close beat against each other, like wings.
  opened: [190, 203].map((hertz) => ({
    at: 0,
    lasts: 0.55,
    hertz,
    reaches: hertz * 1.3,
    level: 0.22,
    wave: 'sawtooth',
  })),
};

function sound(note: Note, start: number, output: AudioNode): Promise<unknown> {
  const { context } = output;
  const [from, to] = [start + note.at, start + note.at + note.lasts];
  const voice = new OscillatorNode(context, { type: note.wave ?? 'sine' });
  voice.frequency.setValueAtTime(note.hertz, from).linearRampToValueAtTime(note.reaches ?? note.hertz, to);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, from)
    .linearRampToValueAtTime(note.level, from + ATTACK_SECONDS)
    .exponentialRampToValueAtTime(INAUDIBLE, to);
  voice.connect(envelope).connect(output);
  voice.start(from);
  voice.stop(to);
  return new Promise((resolve) => voice.addEventListener('ended', resolve));
}

/** A speaker that has just been woken swallows the first moment. */
const LEAD_SECONDS = 0.1;

/** Synthesises a built-in sound, and settles at its end. */
export async function playTune(tune: Sound, context: AudioContext, gain: number): Promise<void> {
  const mellow = new BiquadFilterNode(context, { type: 'lowpass', frequency: BRIGHTEST_HERTZ });
  mellow.connect(new GainNode(context, { gain })).connect(context.destination);
  const start = context.currentTime + LEAD_SECONDS;
  await Promise.all(TUNES[tune].map((note) => sound(note, start, mellow)));
}
