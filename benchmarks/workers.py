"""Runs each side in a process of its own, and makes the environments that the peers need."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.trial import Scene, Trial

ROOT = Path(__file__).parent.parent
ENVIRONMENTS = ROOT / "benchmarks" / ".environments"

TURNS = 10
"""How often the sides swap, so that a slow spell of the machine falls on all of them."""

WARM_UP = 10
"""Steps that are not counted, which fill caches."""

NO_DESKTOP = sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
VARIABLES = {"ARCADE_HEADLESS": "1", "SDL_VIDEODRIVER": "offscreen"} if NO_DESKTOP else {}


class Side(NamedTuple):
    maker: Callable[..., Trial] | str
    """Builds a trial from a scene. One that cannot be imported here is named as "module:function"."""
    package: str | None = None
    """The package whose environment it runs in, or None for this one."""


class Result(NamedTuple):
    seconds: list[float]
    outcome: Any


def python_with(package: str | None) -> Path:
    """The interpreter of a package's environment, which is made on first use."""
    if package is None:
        return Path(sys.executable)
    folder = ENVIRONMENTS / package
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not (folder / "ready").exists():
        print(f"Installing {package} in {folder}", file=sys.stderr)
        base = "python3.12" if package == "pybevy" and sys.version_info < (3, 12) else sys.executable
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        install = [python, "-m", "pip", "install", "--quiet", package, "numpy"]
        subprocess.run(install, stdout=sys.stderr, check=True)
        (folder / "ready").touch()
    return python


class Worker:
    """A process that holds one side's trial. It is ready for work when this constructor returns."""

    def __init__(self, side: Side, scene: Scene, variables: Mapping[str, str] | None = None) -> None:
        maker = side.maker
        self._name = maker if isinstance(maker, str) else f"{maker.__module__}:{maker.__name__}"
        self._process = subprocess.Popen(
            [python_with(side.package), "-m", "benchmarks.serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env={**VARIABLES, **os.environ, **(variables or {})},
        )
        self._ask((self._name, scene))

    def time(self, steps: int) -> list[float]:
        seconds: list[float] = self._ask(steps)
        return seconds

    def finish(self) -> Any:
        """Return the trial's outcome, and let the process end."""
        outcome = self._ask(0)
        self._process.communicate()
        return outcome

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

    def _ask(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            raise RuntimeError(f"the worker for {self._name} stopped, with the error above") from None


def scaled(samples: int, effort: float) -> int:
    return max(int(samples * effort), TURNS)


def steps_taken(samples: int) -> int:
    """How many steps `alternate` runs to get this many samples."""
    return WARM_UP + TURNS * (samples // TURNS + 1)


def alternate(entries: Sequence[tuple[Side, Scene]], samples: int) -> list[Result]:
    """Time the sides in turns, one at a time. A turn's first step finds the caches cold, and is dropped."""
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(Worker(side, scene))) for side, scene in entries]
        seconds: list[list[float]] = [[] for _ in workers]
        for worker in workers:
            worker.time(WARM_UP)
        for _ in range(TURNS):
            for worker, kept in zip(workers, seconds, strict=True):
                kept += worker.time(samples // TURNS + 1)[1:]
        return [Result(kept, worker.finish()) for worker, kept in zip(workers, seconds, strict=True)]


def outcome_of(side: Side, scene: Scene) -> Any:
    """Run an untimed measurement in a fresh process."""
    with closing(Worker(side, scene)) as worker:
        return worker.finish()
