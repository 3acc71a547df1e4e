"""Fails unless the file, a float WAV or raw floats, has a stretch of one tone: is_tone.py FILE RATE HERTZ DECIBELS"""
import array
import cmath
import math
import pathlib
import sys

data = pathlib.Path(sys.argv[1]).read_bytes()
rate, hertz, expected_db = map(float, sys.argv[2:])
if data.startswith(b"RIFF"):
    start = data.index(b"data") + 8
    data = data[start:start + int.from_bytes(data[start - 4:start], "little")]
samples = array.array("f", data[:len(data) // 4 * 4])
length = round(rate / 50)
turns = [cmath.exp(2j * math.pi * hertz * i / rate) for i in range(length)]
phasors = [sum(sample * turn for sample, turn in zip(samples[first:first + length], turns))
           for first in range(0, len(samples), length)]
levels_db = [20 * math.log10(abs(phasor) * math.sqrt(2) / length + 1e-9) for phasor in phasors]
assert sum(abs(level_db - expected_db) < 0.5 for level_db in levels_db) >= 10, f"at most {max(levels_db):.1f} dB"
