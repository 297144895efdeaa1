import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import which from 'which';
import { desktopEnv } from './desktop.ts';
import { temporaryFolder } from './git.ts';

const RATE = 16_000;
const SILENCE = 0.002;

/** Why a test that listens must skip, or null. On Linux in CI it never may: `npm test` installs PulseAudio. */
export function speakersSkipReason(): string | null {
  if (process.platform !== 'linux') return "elsewhere the speakers would be the developer's own";
  if (
    process.env.CI === 'true' ||
    ['pulseaudio', 'parec'].every((name) => which.sync(name, { nothrow: true }))
  )
    return null;
  const reason = 'PulseAudio is not installed (sudo apt-get install pulseaudio pulseaudio-utils)';
  console.warn(`Skipping: ${reason}`);
  return reason;
}

/** A WAV file of one tone at half of full scale. */
export function toneFile(hertz: number, seconds = 0.5) {
  const samples = Int16Array.from(
    { length: RATE * seconds },
    (_, at) => 2 ** 14 * Math.sin((2 * Math.PI * hertz * at) / RATE),
  );
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const [monoPcm, sixteenBits] = [0x1_0001, 0x10_0002];
  return Buffer.concat([
    ...[Buffer.from('RIFF'), words(36 + samples.byteLength), Buffer.from('WAVEfmt ')],
    words(16, monoPcm, RATE, 2 * RATE, sixteenBits),
    ...[Buffer.from('data'), words(samples.byteLength), Buffer.from(samples.buffer)],
  ]);
}

/** The level of one pitch in the loudest twentieth of a second. Short frames forgive a busy machine's gaps. */
function levelOf(samples: number[], hertz: number) {
  const [frame, step] = [RATE / 20, (2 * Math.PI * hertz) / RATE];
  let loudest = 0;
  for (let start = 0; start + frame <= samples.length; start += frame / 2) {
    let [across, up] = [0, 0];
    for (let at = start; at < start + frame; at++) {
      across += samples[at]! * Math.cos(step * at);
      up += samples[at]! * Math.sin(step * at);
    }
    loudest = Math.max(loudest, (2 * Math.hypot(across, up)) / frame);
  }
  return loudest;
}

/** A real sound server on a socket of its own, whose only output is recorded. `env` makes an app use it. */
export async function startSpeakers() {
  const folder = temporaryFolder();
  const socket = join(folder, 'socket');
  const env = { PULSE_SERVER: `unix:${socket}` };
  const own = desktopEnv({ ...env, XDG_RUNTIME_DIR: folder });
  const modules = [
    'module-null-sink sink_name=out norewinds=1',
    `module-native-protocol-unix auth-anonymous=1 socket=${socket}`,
  ];
  const flags = ['-n', '--exit-idle-time=-1', '--realtime=no', '--high-priority=no', '--disable-shm'];
  const server = spawn('pulseaudio', [...flags, ...modules.map((module) => `--load=${module}`)], {
    env: own,
    stdio: 'ignore',
  });
  await expect(() => promisify(execFile)('pactl', ['info'], { env: own })).toPass({ timeout: 30_000 });
  const format = ['--format=float32le', `--rate=${RATE}`, '--channels=1', '--latency-msec=50'];
  const recorder = spawn('parec', ['--device=out.monitor', ...format], {
    env: own,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exits = [server, recorder].map((child) => once(child, 'exit'));
  let recorded = Buffer.alloc(0);
  let from = 0;
  recorder.stdout.on('data', (chunk: Buffer) => (recorded = Buffer.concat([recorded, chunk])));
  await expect.poll(() => recorded.length).toBeGreaterThan(0);
  const samples = () =>
    Array.from({ length: Math.floor(recorded.length / 4) - from }, (_, at) =>
      recorded.readFloatLE(4 * (from + at)),
    );
  const isLoud = (sample: number) => Math.abs(sample) > SILENCE;

  return {
    env,
    isSilent: () => !samples().some(isLoud),
    /** Waits for the pitch and then for a second of silence. Gives the level of any pitch in all that was heard. */
    async hear(hertz: number) {
      await expect.poll(() => samples().some(isLoud), { message: 'a sound' }).toBe(true);
      const heard = () => samples().slice(samples().findIndex(isLoud));
      await expect.poll(() => levelOf(heard(), hertz), { message: `${hertz} Hz` }).toBeGreaterThan(0.02);
      await expect.poll(() => heard().slice(-RATE).some(isLoud), { message: 'silence' }).toBe(false);
      const all = heard();
      from = Math.floor(recorded.length / 4);
      return (pitch: number) => levelOf(all, pitch);
    },
    async stop() {
      for (const child of [recorder, server]) child.kill();
      await Promise.all(exits);
    },
  };
}
