// Runs the real ZzFX, for the tests' reference figures and for the benchmark. Each row of FILE holds one JSON list of
// parameters, with null for an empty slot.
//   node peer.js figures FILE   rewrites each row as: name, list, length, every 64th sample in units of 1e-7
//   node peer.js time FILE      prints the processor seconds for all rows, and for one sound of one second
import {Buffer} from 'node:buffer';
import {readFileSync, writeFileSync} from 'node:fs';
import process from 'node:process';
import {URL} from 'node:url';

/** @typedef {(...parameters: (number | undefined)[]) => ArrayLike<number>} Generator */
/** @typedef {{name: string, list: string, parameters: (number | undefined)[]}} Row */

const published = readFileSync(new URL('node_modules/zzfx/ZzFX.js', import.meta.url), 'utf8');

/**
 * The package is at 1.3.2. Version 1.4.0 has another noise sequence, stores floats, and applies the master volume last.
 * @param {string} source
 */
function asVersion140(source) {
  const changes = [
    ['Math.sin(i**5)', '(i*i*PI2%2 - 1)'],
    ['volume *= this.volume;', 'b = new Float32Array(Math.max(attack + decay + sustain + release + delay | 0, 0));'],
  ];
  return changes.reduce((text, [before, after]) => {
    if (!text.includes(before)) throw new Error(`this is not zzfx 1.3.2: it lacks ${before}`);
    return text.replace(before, after);
  }, source);
}

/**
 * @param {string} source
 * @returns {Promise<Generator>}
 */
async function generatorOf(source) {
  const standalone = `class AudioContext {}\n${source}`;
  const {ZZFX} = await import(`data:text/javascript;base64,${Buffer.from(standalone).toString('base64')}`);
  return ZZFX.buildSamples.bind(ZZFX);
}

/**
 * @param {string} file
 * @returns {Row[]} With randomness 0.
 */
function readRows(file) {
  return [...readFileSync(file, 'utf8').matchAll(/^([^\t\n]*)\t(\[.*?\])/gm)].map(([, name, list]) => {
    /** @type {(number | null)[]} */
    const slots = JSON.parse(list);
    slots[1] = 0;
    return {name, list, parameters: Array.from(slots, slot => slot ?? undefined)};
  });
}

/** @param {string} file */
async function writeFigures(file) {
  const generate = await generatorOf(asVersion140(published));
  const rows = readRows(file).map(({name, list, parameters}) => {
    const samples = Array.from(generate(...parameters));
    const figures = samples.filter((_, index) => index % 64 === 0).map(sample => Math.round(sample * 0.3e7));
    return `${name}\t${list}\t${samples.length}\t${figures.join(' ')}\n`;
  });
  writeFileSync(file, rows.join(''));
}

/** @param {() => void} work */
function cpuSeconds(work) {
  const start = process.cpuUsage();
  work();
  const {user, system} = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/**
 * Times the package as published and as 1.4.0, each warmed up, and reports the faster.
 * @param {string} file
 */
async function printTimes(file) {
  const rows = readRows(file);
  let all = Infinity;
  let oneSecond = Infinity;
  for (const source of [published, asVersion140(published)]) {
    const generate = await generatorOf(source);
    for (const row of rows.slice(0, 100)) generate(...row.parameters);
    all = Math.min(all, cpuSeconds(() => rows.forEach(row => generate(...row.parameters))));
    const repeats = Array.from({length: 20}, (_, index) => 220 + index);
    oneSecond = Math.min(oneSecond, cpuSeconds(() => repeats.forEach(hz => generate(1, 0, hz, 0, 0.5, 0.5))) / repeats.length);
  }
  process.stdout.write(`${all} ${oneSecond}\n`);
}

const [command, file] = process.argv.slice(2);
if (command === 'figures' && file) {
  await writeFigures(file);
} else if (command === 'time' && file) {
  await printTimes(file);
} else {
  process.stderr.write('usage: node peer.js figures|time FILE\n');
  process.exitCode = 2;
}
