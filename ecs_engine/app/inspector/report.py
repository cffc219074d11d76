"""Puts a world's timings and an entity's components into words."""

import dataclasses
import reprlib
from collections import deque
from collections.abc import Mapping
from enum import Enum
from itertools import islice
from time import perf_counter

from ecs_engine.core.world import World

SMOOTHING = 0.05
"""The share of each new measurement in a figure, small enough for the figure to be read."""

RECENT_FRAMES = 30
"""How many frames the frame rate is counted over."""

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 40


class Timings:
    def __init__(self) -> None:
        self._seconds: dict[str, float] = {}
        self._frames: deque[float] = deque(maxlen=RECENT_FRAMES)

    @property
    def frame_rate(self) -> float:
        span = self._frames[-1] - self._frames[0] if self._frames else 0.0
        return (len(self._frames) - 1) / span if span else 0.0

    def update(self, world: World) -> None:
        self._frames.append(perf_counter())
        latest: dict[str, float] = {}
        for system, seconds in (world._schedule.timings or {}).items():
            name = type(system).__name__.removesuffix("System") or "System"
            latest[name] = latest.get(name, 0.0) + seconds
        self._seconds = {
            name: _smoothed(self._seconds.get(name), seconds) for name, seconds in latest.items()
        }

    def rows(self) -> list[tuple[str, str]]:
        """The total and then each system, slowest first."""
        ranked = sorted(self._seconds.items(), key=lambda item: -round(item[1], 5))
        return [
            (name, f"{1000 * seconds:.2f} ms")
            for name, seconds in [("All", sum(self._seconds.values())), *ranked]
        ]


def describe_entity(world: World, entity: int) -> list[str]:
    if not world.alive(entity):
        return [f"Entity {entity} is gone"]
    lines = [f"Entity {entity}"]
    for instance in world.components(entity):
        kind = type(instance)
        values = " ".join(
            f"{name}={_show(getattr(instance, name, None))}" for name in _public_names(instance)
        )
        lines.append(f"▶ {kind.__name__} {values}".rstrip())
    return lines


def _smoothed(old: float | None, new: float) -> float:
    return old + SMOOTHING * (new - old) if old else new


def _public_names(instance: object) -> list[str]:
    """Return a component's public fields and, for a built-in one, properties such as `Animator.frame`."""
    kind = type(instance)
    if dataclasses.is_dataclass(instance):
        names = [
            field.name
            for field in sorted(dataclasses.fields(instance), key=lambda field: field.kw_only is True)
        ]
    else:
        names = [*getattr(instance, "__dict__", ()), *getattr(kind, "__slots__", ())]
    if kind.__module__.startswith("ecs_engine.components"):
        names += [name for name, member in vars(kind).items() if isinstance(member, property)]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _show(value: object, depth: int = 3) -> str:
    if isinstance(value, Enum):
        return str(value.name)
    if isinstance(value, float):
        return f"{round(value, 2) + 0.0:.10g}"
    if depth and isinstance(value, tuple) and len(value) <= 4:
        return f"({','.join(_show(item, depth - 1) for item in value)})"
    if depth and isinstance(value, Mapping):
        shown = [f"{key}: {_show(item, depth - 1)}" for key, item in islice(value.items(), _brief.maxdict)]
        return f"{{{', '.join(shown + ['...'] * (len(value) > len(shown)))}}}"
    return _brief.repr(value)
