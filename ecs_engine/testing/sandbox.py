"""A world made for tests."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

import esper

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.esper_context import EsperContext, _switch
from ecs_engine.core.events import Batch
from ecs_engine.core.world import World, log_of
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.testing.sheets import FramePicture, strip_sheet

Event = TypeVar("Event")


class Sandbox(World):
    """A `World` with only the systems given, which steps by `dt` and remembers every event.

    Closing it, as a `with` block does, takes back its sheets and restores esper's current world.
    """

    def __init__(
        self,
        systems: Iterable[esper.Processor] = (),
        assets: Assets | None = None,
        dimensions: int = 2,
        *,
        seed: int = 0,
        dt: float = 1 / 60,
    ) -> None:
        if not 0 < dt < math.inf:
            raise ValueError(f"dt must be a finite number of seconds above zero, not {dt!r}")
        self.dt = dt
        self._history: defaultdict[type, list[tuple[int, Batch]]] = defaultdict(list)
        with ExitStack() as undo:
            undo.callback(bookmark())
            super().__init__((), assets or Assets(), dimensions, seed=seed)
            undo.callback(super().close)
            for system in systems:
                self.add_system(system)
            self._undo = undo.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._undo.close()

    # Stepping

    def step(self, dt: float | None = None) -> None:
        """Run one step, of the sandbox's own `dt` unless another is given."""
        super().step(self.dt if dt is None else dt)
        for batch in log_of(self).last:
            self._history[batch.kind].append((self.steps, batch))

    def run(self, steps: int | None = None, *, seconds: float | None = None) -> None:
        """Run this many steps, or as many as it takes for `seconds` to pass."""
        if steps is None and seconds is not None:
            steps = self._steps_in(seconds)
        elif steps is None or seconds is not None or isinstance(steps, float) or steps < 0:
            raise ValueError(
                "give either a whole number of steps, as run(30), or a time, as run(seconds=0.5)"
            )
        for _ in range(steps):
            self.step()

    def run_until(self, condition: type | Callable[[], object], *, within: float = 10) -> int:
        """Step until a function returns true or an event of a type is emitted, and return the steps run.

        It always runs at least one. If `within` seconds of game time pass first, the test fails.
        """
        __tracebackhide__ = True
        if not callable(condition):
            raise TypeError(
                f"expected an event type or a function, but got {condition!r}: put lambda: before it"
            )
        limit = max(self._steps_in(within), 1)
        for steps in range(1, limit + 1):
            self.step()
            if self.events(condition) if isinstance(condition, type) else condition():
                return steps
        seen = ", ".join(kind.__name__ for kind in self._history) or "none"
        raise AssertionError(
            f"after {within:g} s ({limit} steps), {_describe_wait(condition)}\nEvents so far: {seen}"
        )

    # Events

    def recorded(self, kind: type[Event]) -> list[Event]:
        """Every event of a type since the start or `clear_recorded`, oldest first."""
        return [event for _, batch in self._history.get(kind, ()) for event in batch.objects()]

    def recorded_steps(self, kind: type) -> list[int]:
        """The step in which each of `recorded(kind)` came. The first step is 1."""
        return [step for step, batch in self._history.get(kind, ()) for _ in batch.objects()]

    def clear_recorded(self) -> None:
        self._history.clear()

    # Scenery

    def add_sheet(
        self,
        name: str,
        frames: int | Sequence[FramePicture] = 1,
        *,
        size: tuple[int, int] = (16, 16),
        **description: object,
    ) -> Sheet:
        """Give sprites a sheet that needs no file, with the `clips`, `markers` and `pivot` of a .sheet.toml.

        `frames` is a count, or a colour or an RGBA array for each frame. `size` is that of a flat colour.
        """
        sheet = strip_sheet(name, frames, size, description)
        self._undo.callback(self.assets.add_sheet(name, sheet))
        return sheet

    def _steps_in(self, seconds: float) -> int:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"a time must be a finite number of seconds, zero or more, not {seconds!r}")
        return math.ceil((seconds - TIME_TOLERANCE) / self.dt)


def _describe_wait(condition: type | Callable[[], object]) -> str:
    if isinstance(condition, type):
        return f"no {condition.__name__} has been emitted"
    try:
        source = inspect.getsource(condition).strip()
    except (OSError, TypeError):
        source = repr(condition)
    return f"this is still not true: {source}"


def bookmark() -> Callable[[], None]:
    current, name = EsperContext._current, esper.current_world
    return current.activate if current and current.name == name else lambda: _switch(name)
