"""From a new process to its first frame: against Arcade, and the first run after installing."""

import os
import subprocess
import sys
import venv
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

from benchmarks.report import Row, Study, figure, marked
from benchmarks.trial import Scene
from benchmarks.workers import ROOT, VARIABLES, Side, Worker
from ecs_engine import assets

ENGINE = Side("benchmarks.first_frame:show")
ARCADE = Side("benchmarks.peers.in_arcade:first_frame", "arcade")

KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
"""pip compiles what it installs, so a checkout must be allowed to keep its bytecode too."""

PLAY = """
from ecs_engine.components import Controller, Menu
from ecs_engine.demos.platformer import make_app
app = make_app()
app.run(["--frames", "10", "--mute"], bot=lambda world: world.input.tap("confirm"))
assert len(app.world.entities(Controller)) and not len(app.world.entities(Menu)), "the level did not open"
"""
SLOWEST_FIRST_RUN = 1.2
LARGEST_ENVIRONMENT = 230_000_000


def game(*, physics: bool) -> Scene:
    return {"picture": str(assets.FOLDER / "platformer" / "crate.png"), "physics": physics}


def _to_first_frame(side: Side, scene: Scene) -> float:
    start = perf_counter()
    with closing(Worker(side, scene, KEEP_BYTECODE)) as worker:
        seconds = perf_counter() - start
        assert worker.finish() < 100, "the game did not take a step"
    return seconds


def start_rows(effort: float) -> list[Row]:
    rows: list[Row] = []
    for title, physics in (("Sprites", False), ("Sprites and collision", True)):
        scene = game(physics=physics)
        runs = [
            [_to_first_frame(side, scene) for side in (ENGINE, ARCADE)] for _ in range(2 + int(14 * effort))
        ]
        ours, theirs = map(median, zip(*runs[1:], strict=True))
        rows.append((title, marked(figure(ours), holds=ours <= theirs), figure(theirs)))
    return rows


def size_of(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def _to_play(python: Path, home: str) -> float:
    variables = {**VARIABLES, **os.environ, "HOME": home, "XDG_CACHE_HOME": home}
    start = perf_counter()
    subprocess.run([python, "-I", "-c", PLAY], env=variables, check=True)
    return perf_counter() - start


def install_rows(effort: float) -> list[Row]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "venv")
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
        python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

        def pip(*arguments: str | Path) -> None:
            subprocess.run([python, "-I", "-m", "pip", "-q", *arguments], stdout=sys.stderr, check=True)

        pip("wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
        [wheel] = Path(scratch).glob("*.whl")
        pip("install", wheel)
        size, ratios = size_of(folder), []
        for _ in range(1 + int(8 * effort)):
            home = mkdtemp(dir=scratch)
            ratios.append(_to_play(python, home) / _to_play(python, home))
            pip("install", "--force-reinstall", "--no-deps", wheel)
    ratio = median(ratios)
    return [
        ("First run against the second", marked(f"{figure(ratio)}x", holds=ratio <= SLOWEST_FIRST_RUN)),
        ("Size of the environment", marked(f"{figure(size / 1e6)} MB", holds=size <= LARGEST_ENVIRONMENT)),
    ]


START = Study("start", ("Warm start to the first frame", "Engine, s", "Arcade, s"), start_rows)
INSTALL = Study("install", ("A fresh install", "Result"), install_rows)
