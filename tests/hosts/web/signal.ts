// Test signals, and measures of them.

export const rate = 48000;

export const sine = (hertz: number, seconds: number, amplitude = 0.25): Float32Array<ArrayBuffer> =>
  Float32Array.from({ length: seconds * rate }, (_, i) => amplitude * Math.sin((2 * Math.PI * hertz * i) / rate));

export const peak = (signal: Float32Array): number => signal.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
export const rms = (signal: Float32Array): number => Math.sqrt(signal.reduce((sum, sample) => sum + sample * sample, 0) / signal.length);
export const decibels = (ratio: number): number => 20 * Math.log10(ratio);

export const stretches = (signal: Float32Array, seconds: number): Float32Array[] =>
  Array.from({ length: signal.length / (seconds * rate) }, (_, i) => signal.subarray(seconds * rate * i, seconds * rate * (i + 1)));

/** Of one frequency, through a Hann window. */
export function amplitude(signal: Float32Array, hertz: number): number {
  let [real, imaginary] = [0, 0];
  signal.forEach((sample, i) => {
    const weighted = sample * (1 - Math.cos((2 * Math.PI * i) / signal.length));
    real += weighted * Math.cos((2 * Math.PI * hertz * i) / rate);
    imaginary += weighted * Math.sin((2 * Math.PI * hertz * i) / rate);
  });
  return (2 * Math.hypot(real, imaginary)) / signal.length;
}

/** A mono 16-bit WAV file. */
export function wav(signal: Float32Array): Uint8Array {
  const bytes = Buffer.alloc(44 + 2 * signal.length);
  bytes.write("RIFF....WAVEfmt ");
  bytes.write("data", 36);
  for (const [at, value] of [[4, bytes.length - 8], [16, 16], [20, 0x10001], [24, rate], [28, 2 * rate], [32, 0x100002], [40, 2 * signal.length]])
    bytes.writeUInt32LE(value, at);
  signal.forEach((sample, i) => bytes.writeInt16LE(Math.round(sample * 32767), 44 + 2 * i));
  return bytes;
}
