"""A workload that this engine and a peer both run."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from benchmarks.report import Row, figure, marked, milliseconds
from benchmarks.trial import Scene, Trial
from benchmarks.workers import Side, alternate, scaled, steps_taken

COLUMNS = "Name", "Workload", "Engine, ms", "Peer", "Peer, ms", "Speed", "Must", "Goal"


@dataclass(frozen=True, kw_only=True)
class Race:
    name: str
    title: str
    """With {} for the size."""
    size: int
    describe: Callable[[int], Scene]
    engine: Callable[..., Trial]
    peer_name: str
    peer: Side
    check: Callable[[Scene, int, Any], None]
    """Raises unless an outcome is what the scene should come to after so many steps."""
    must: float | None
    """How many times quicker than the peer the engine has to be."""
    goal: float | None = None
    samples: int = 1000
    peer_work: "Race | None" = None
    """The race whose scene and check the peer gets, where it is given an easier job."""

    def rows(self, effort: float) -> list[Row]:
        samples, works = scaled(self.samples, effort), (self, self.peer_work or self)
        scenes = [work.describe(self.size) for work in works]
        ours, theirs = results = alternate([(Side(self.engine), scenes[0]), (self.peer, scenes[1])], samples)
        for work, scene, result in zip(works, scenes, results, strict=True):
            work.check(scene, steps_taken(samples), result.outcome)
        speed = median(theirs.seconds) / median(ours.seconds)
        return [
            (
                f"`{self.name}`",
                self.title.format(f"{self.size:,}"),
                milliseconds(ours.seconds),
                self.peer_name,
                milliseconds(theirs.seconds),
                marked(_times(speed, figure), holds=speed >= (self.must or 0)),
                _times(self.must) if self.must else "",
                f"{_times(self.goal)}, {'met' if speed >= self.goal else 'not met'}" if self.goal else "",
            )
        ]


def _times(speed: float, write: Callable[[float], str] = "{:g}".format) -> str:
    return f"{write(speed)}x" if speed >= 1 else f"{write(1 / speed)}x slower"
