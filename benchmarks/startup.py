"""From a new process to its first frame: warm against Arcade, and cold, with the kernels to compile."""

from contextlib import closing
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import navigation
from benchmarks.report import Row, Study, figure, marked
from benchmarks.trial import Scene
from benchmarks.workers import Side, Worker
from ecs_engine import assets

ENGINE = Side("benchmarks.first_frame:show")
ARCADE = Side("benchmarks.peers.in_arcade:first_frame", "arcade")

KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
"""pip compiles what it installs, so a checkout must be allowed to keep its bytecode too."""


def game(*, physics: bool) -> Scene:
    return {"picture": str(assets.FOLDER / "platformer" / "crate.png"), "physics": physics}


def _to_first_frame(side: Side, scene: Scene, variables: dict[str, str] | None = None) -> float:
    start = perf_counter()
    with closing(Worker(side, scene, KEEP_BYTECODE | (variables or {}))) as worker:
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


def compile_rows(effort: float) -> list[Row]:
    with TemporaryDirectory() as empty:
        variables = {"ECS_ENGINE_CACHE": empty}
        collision = _to_first_frame(ENGINE, game(physics=True), variables)
        with closing(
            Worker(Side(navigation.fighters), navigation.describe_fighters(20), variables)
        ) as worker:
            fighting = sum(worker.time(300))
    return [
        ("The first frame of a game with collision", figure(collision)),
        ("Then navigation and combat", figure(fighting)),
    ]


START = Study("start", ("Warm start to the first frame", "Engine, s", "Arcade, s"), start_rows)
COMPILE = Study("compile", ("With an empty cache", "Seconds"), compile_rows)
