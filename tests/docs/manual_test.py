"""Follows the manual's links, and tries its shell, CMake, JSON and text blocks as a reader would.

KNELL_BUILD is the build folder, KNELL_LIBDIR the name of the installed library folder, and KNELL_LIBRARY the C library.
"""
import ctypes
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = {page.stem: page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)

# They need another system or the network, or take minutes, so only their names are checked.
NOT_RUN = [("README", "sh"), ("performance", "sh"), ("platforms", "sh"), ("platforms", "cmake"), ("web", "js")]
# The rest but for C++, in each page's order.
# tests/adapters/c and tests/adapters/python run those of the C API, and the architecture's is a picture.
TRIED = {
    "accessibility": ["json"],
    "adaptive-sound": ["json", "json", "json", "text"],
    "architecture": ["text"],
    "building": ["cmake", "cmake", "sh"],
    "c-api": ["c", "python"],
    "command-line": ["sh", "text", "json", "json"],
    "first-game": ["cmake", "text", "sh"],
    "godot": ["gdscript"],  # scripts/godot runs it.
    "mixing": ["json"],
    "player": ["sh"],
    "scenes": ["json"],
    "sounds": ["json", "text", "text"],
}


def text_of(page: str) -> str:
    return PAGES[page].read_text("utf-8")


def blocks(page: str, language: str) -> list[str]:
    return [code for kind, code in BLOCK.findall(text_of(page)) if kind == language]


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def key_paths(value: object, above: str = "") -> set[str]:
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, above)}
    if isinstance(value, dict):
        return {path for key, item in value.items() for path in {f"{above}/{key}", *key_paths(item, f"{above}/{key}")}}
    return set()


class Reading(unittest.TestCase):
    def test_every_link_leads_somewhere(self) -> None:
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            prose = BLOCK.sub("", page.read_text("utf-8"))
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, file=file, anchor=anchor):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self) -> None:
        self.assertEqual({"README", *re.findall(r"\(docs/([\w-]+)\.md", text_of("README"))}, set(PAGES))

    def test_no_block_is_forgotten(self) -> None:
        for page in PAGES:
            kinds = [kind for kind, _ in BLOCK.findall(text_of(page)) if kind != "cpp" and (page, kind) not in NOT_RUN]
            self.assertEqual(kinds, TRIED.get(page, []), page)

    def test_blocks_that_are_not_run_name_what_exists(self) -> None:
        cache = Path(os.environ["KNELL_BUILD"], "CMakeCache.txt").read_text("utf-8")
        presets = [preset["name"] for preset in json.loads((ROOT / "CMakePresets.json").read_bytes())["buildPresets"]]
        code = "".join(block for page, language in NOT_RUN for block in blocks(page, language))
        for option in re.findall(r"(?:-D|set\()(KNELL_\w+)", code):
            self.assertTrue(f"\n{option}:" in cache, option)
        for preset in re.findall(r"--preset (\w+)", code):
            self.assertIn(preset, presets)
        for path in re.findall(r"(?:scripts|tools)/\w+", code) + re.findall(r"bench_\w+", code):
            self.assertTrue((ROOT / path.replace("bench_", "bench/")).exists(), path)


class Trying(unittest.TestCase):
    """Each test has a stand-in for knell's folder, which is also the reader's home."""

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "build").mkdir()
        (self.home / "build/release").symlink_to(os.environ["KNELL_BUILD"])
        (self.home / "examples").symlink_to(ROOT / "examples")
        libraries = self.home / ".local" / os.environ["KNELL_LIBDIR"]
        self.environment = {
            **os.environ,
            "HOME": str(self.home),
            "XDG_CONFIG_HOME": str(self.home),
            "PATH": f"{self.home}/build/release/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{libraries}/pkgconfig",
            "LD_LIBRARY_PATH": str(libraries),
            "KNELL_AUDIO": "off",
            "QT_QPA_PLATFORM": "xcb",
        }

    def save(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(exist_ok=True)
        (self.home / name).write_text(text, "utf-8")

    def shell(self, script: str, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(["bash", "-ec", script, "bash", *arguments], cwd=self.home, env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self.assertEqual(done.returncode, status, script + "\n" + done.stdout)
        return done.stdout

    def configure_game(self, lines: str) -> None:
        self.save("main.cpp", blocks("README", "cpp")[0])
        self.save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(game LANGUAGES CXX)\n"
                  "add_executable(game main.cpp)\n" + lines)
        self.shell("cmake -B build/game -DCMAKE_PREFIX_PATH=$HOME/.local")

    def test_the_first_game_prints_its_caption(self) -> None:
        for name, language in ("main.cpp", "cpp"), ("CMakeLists.txt", "cmake"), ("level.obj", "text"):
            self.save("game/" + name, blocks("first-game", language)[0])
        promised = re.findall(r"captions such as `(.*?)`", text_of("first-game"))[0]
        self.assertIn(promised, self.shell(blocks("first-game", "sh")[0]))

    def test_an_installed_package_is_found_both_ways(self) -> None:
        self.shell("cmake --install build/release --prefix $HOME/.local")
        self.configure_game(blocks("building", "cmake")[0])
        self.shell(blocks("building", "sh")[0] + "KNELL_RECORD=coin.wav ./a.out")
        self.assertTrue(any((self.home / "coin.wav").read_bytes()[1000:]))

    @unittest.skipUnless((ROOT / ".git").exists(), "the source is not a clone")
    def test_the_source_is_fetched_from_git(self) -> None:
        commit = self.shell('git -C "$1" rev-parse HEAD', str(ROOT)).strip()
        lines = blocks("building", "cmake")[1]
        self.configure_game(lines.replace("<the URL that you cloned>", f'"{ROOT}"').replace("<a commit>", commit))

    def test_the_commands_run(self) -> None:
        self.shell(blocks("command-line", "sh")[0])

    def test_the_player_starts_and_stays(self) -> None:
        self.save("level.obj", blocks("first-game", "text")[0])
        for line in blocks("player", "sh")[0].splitlines():
            self.shell("xvfb-run --auto-servernum timeout 2 " + line, status=124)

    def test_the_scene_renders_with_the_report_shown(self) -> None:
        self.save("a.scene.json", blocks("scenes", "json")[0])
        self.shell("knell render a.scene.json -o a.wav --report report.json")
        report = json.loads((self.home / "report.json").read_bytes())
        self.assertEqual(key_paths(json.loads(blocks("command-line", "json")[0])), key_paths(report))

    def test_the_mix_loads(self) -> None:
        self.save("game.mix.json", blocks("mixing", "json")[0])
        self.save("drum.sound.json", '{"format": 1, "impact": "oil_drum"}')
        self.shell("knell render drum.sound.json -o drum.wav")

    def test_a_probe_has_the_keys_shown(self) -> None:
        probe = json.loads(self.shell("knell probe examples/stations.scene.json --time 15 --json"))
        self.assertEqual(key_paths(json.loads(blocks("command-line", "json")[1])), key_paths(probe))

    def test_the_sound_files_load(self) -> None:
        self.shell("knell render '[,,220,,6]' -o step1.wav && cp step1.wav theme.ogg")
        for name in ("near1.wav", "near2.wav", "far.wav", "tail.wav", "idle.wav", "guard.ogg"):
            self.shell(f"cp step1.wav {name}")
        for line in blocks("sounds", "json")[0].splitlines() + blocks("adaptive-sound", "json"):
            self.save("a.sound.json", line)
            self.shell("knell render a.sound.json -o a.wav")

    def test_the_zzfx_lines_are_one_sound(self) -> None:
        for line in re.split(r"\n| {2,}", blocks("sounds", "text")[1].strip()):
            self.assertIn("[,,500,.02,,.3]", self.shell('knell zzfx "$1"', line))

    def test_errors_read_as_shown(self) -> None:
        self.save("coin.sound.json", '{\n  "format": 1,\n  "zzfx": {\n    "frequncy": 925}}')
        self.assertIn(blocks("sounds", "text")[0], self.shell("knell info coin.sound.json", status=1))
        self.save("hall.scene.json", '{"format": 1,\n "emitters": [{"sound": null, "volume": 1}]}')
        self.assertEqual(blocks("command-line", "text")[0], self.shell("knell probe hall.scene.json", status=1))

    def test_the_players_settings_load(self) -> None:
        self.save("accessibility.json", blocks("accessibility", "json")[0])
        knell, engine, access = ctypes.CDLL(os.environ["KNELL_LIBRARY"]), ctypes.c_void_p(), ctypes.c_void_p()
        knell.knell_engine_create(None, ctypes.byref(engine))
        knell.knell_access_create(engine, ctypes.byref(access))
        self.assertEqual(knell.knell_access_load(access, bytes(self.home / "accessibility.json")), 0)


if __name__ == "__main__":
    unittest.main()
