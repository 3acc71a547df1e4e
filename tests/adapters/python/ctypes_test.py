"""The C API from Python, with nothing but ctypes. KNELL_LIBRARY is the shared library's path."""
import cmath
import ctypes as c
import math
import os
import re
import tempfile
import time
import unittest
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
RATE = 48000
BAD_ARGUMENT = 1
BEEP = b"zzfx(...[,0,440,,2])"

EffectFunction = c.CFUNCTYPE(None, c.c_void_p, c.POINTER(c.POINTER(c.c_float)), c.c_size_t, c.c_size_t)

knell = c.CDLL(os.environ["KNELL_LIBRARY"])
knell.knell_last_error.restype = c.c_char_p


class Vec3(c.Structure):
    _fields_ = [(axis, c.c_float) for axis in "xyz"]


class Voice(c.Structure):
    _fields_ = [("index", c.c_uint32), ("generation", c.c_uint32)]


class PlayOptions(c.Structure):
    """Only the first fields: the rest keep their defaults."""
    _fields_ = [("struct_size", c.c_uint32), ("position", Vec3)]


def call(name: str, *arguments: object) -> None:
    if getattr(knell, "knell_" + name)(*arguments) != 0:
        raise RuntimeError(knell.knell_last_error().decode())


def amplitude(samples: Sequence[float], hz: float) -> float:
    total = sum(sample * cmath.exp(2j * math.pi * hz * i / RATE) for i, sample in enumerate(samples))
    return 2 * abs(total) / len(samples)


class Ctypes(unittest.TestCase):
    def setUp(self) -> None:
        self.engine = self.make("engine", "engine_create", None)
        self.beep = self.make("sound", "sound_from_zzfx", BEEP, None)

    def make(self, kind: str, function: str, *arguments: object) -> c.c_void_p:
        handle = c.c_void_p()
        call(function, *arguments, c.byref(handle))
        self.addCleanup(getattr(knell, f"knell_{kind}_destroy"), handle)
        return handle

    def folder(self) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def levels(self, hz: float = 440) -> list[float]:
        """Renders half a second, and measures the end of each channel."""
        mix = (c.c_float * RATE)()
        call("render_offline", self.engine, mix, c.c_size_t(RATE // 2), 2)
        return [amplitude(mix[RATE * 4 // 5 + channel::2], hz) for channel in (0, 1)]

    def test_a_short_descriptor_places_a_voice_and_structs_pass_by_value(self) -> None:
        options, voice = PlayOptions(), Voice()
        call("play_options_init", c.byref(options), c.c_size_t(c.sizeof(options)))
        options.position = Vec3(-2, 0, 0)
        call("play", self.engine, self.beep, c.byref(options), c.byref(voice))
        call("set_doppler", self.engine, 0)
        left, right = self.levels()
        self.assertGreater(left, 2 * right + 0.05)
        call("voice_set_position", self.engine, voice, Vec3(4, 0, 0))
        self.assertAlmostEqual(self.levels()[1] / left, 0.5, delta=0.02)

    def test_an_effect_in_python_changes_the_mix(self) -> None:
        def halve_left(user: int, channels: Any, channel_count: int, frames: int) -> None:
            for i in range(frames):
                channels[0][i] /= 2

        self.effect = EffectFunction(halve_left)
        call("category_set_effect", self.engine, b"effects", self.effect, None, None)
        call("play", self.engine, self.beep, None, None)
        for level, expected in zip(self.levels(), (0.15, 0.3)):
            self.assertAlmostEqual(level, expected, delta=0.003)

    def test_a_device_plays_into_a_recording_with_a_name_that_is_not_ascii(self) -> None:
        path = self.folder() / "écho.wav"
        recorder = self.make("recorder", "recorder_create", self.engine, str(path).encode(), None)
        self.make("device", "device_create", self.engine, None)
        voice, playing = Voice(), c.c_int32(1)
        short = self.make("sound", "sound_from_zzfx", b"zzfx(...[,0,440,,.3])", None)
        call("play", self.engine, short, None, c.byref(voice))
        while playing:
            time.sleep(0.01)
            call("update", self.engine, c.c_double(0.01))
            call("voice_is_playing", self.engine, voice, c.byref(playing))
        call("recorder_finish", recorder)
        with wave.open(str(path)) as file:
            left = memoryview(file.readframes(RATE)).cast("h")[::2]
        start = next(i for i, sample in enumerate(left) if sample) + RATE // 100
        self.assertAlmostEqual(amplitude(left[start:start + RATE // 10], 440) / 32768, 0.3, delta=0.003)

    def test_a_library_sound_follows_its_file(self) -> None:
        path = self.folder() / "hum.sound.json"
        text = '{"format": 1, "zzfx": {"frequency": %d, "randomness": 0, "sustain": 2}}'
        path.write_text(text % 300)
        library = self.make("library", "library_create", self.engine, str(path.parent).encode())
        hum = self.make("sound", "library_get", library, b"hum")
        path.write_text(text % 1200)
        call("library_poll", library)
        call("play", self.engine, hum, None, None)
        self.assertAlmostEqual(self.levels(1200)[0], 0.3, delta=0.003)

    def test_no_function_is_harmed_by_null_and_zero_arguments(self) -> None:
        by_value: dict[str, Any] = {"float": c.c_float, "double": c.c_double, "knell_vec3": Vec3, "knell_voice": Voice}
        header = (ROOT / "include/knell/knell.h").read_text()
        functions = re.findall(r"KNELL_API (knell_result|void) (\w+)\(([^)]*)\)", header)
        self.assertGreater(len(functions), 100)
        for returns, name, parameters in functions:
            with self.subTest(name):
                types = [parameter.rsplit(" ", 1)[0].strip() for parameter in parameters.split(",")]
                zeros = [by_value.get(kind, c.c_void_p)() for kind in types]
                result = getattr(knell, name)(*zeros)
                if returns == "void" or name == "knell_use_sofa":
                    continue
                if name in ("knell_set_audio_loader", "knell_set_file_reader"):  # Null removes them.
                    self.assertEqual(result, 0)
                    continue
                self.assertEqual(result, BAD_ARGUMENT)
                self.assertTrue(knell.knell_last_error().decode().startswith(name + ": "))
                if types[0] == "knell_engine*" and name != "knell_list_devices":
                    self.assertIn(getattr(knell, name)(self.engine, *zeros[1:]), (0, BAD_ARGUMENT))

    def test_the_manuals_example_runs(self) -> None:
        code = re.findall(r"```python\n(.*?)```", (ROOT / "docs/c-api.md").read_text("utf-8"), re.DOTALL)[0]
        names: dict[str, Any] = {}
        exec(code.replace('"libknell.so"', repr(os.environ["KNELL_LIBRARY"])), names)
        self.assertAlmostEqual(max(names["mix"]), 0.3, delta=0.05)


if __name__ == "__main__":
    os.environ["KNELL_AUDIO"] = "off"
    unittest.main()
