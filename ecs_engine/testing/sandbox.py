"""A world made for tests."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

import esper

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.esper_context import bookmark
from ecs_engine.core.events import Batch
from ecs_engine.core.world import World
from ecs_engine.graphics.mark_log import open_mark_log
from ecs_engine.graphics.renderer import Backend
from ecs_engine.input.state import feed_of
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.sheet import Pixels, Sheet
from ecs_engine.testing import widgets
from ecs_engine.testing.levels import Legend, spawn_level
from ecs_engine.testing.sheets import FramePicture, strip_sheet
from ecs_engine.ui.finding import find_widget

Event = TypeVar("Event")
Kind = TypeVar("Kind")
Actions = str | Iterable[str]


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
        self._held: list[str] = []
        self._history: defaultdict[type, list[tuple[int, Batch]]] = defaultdict(list)
        with ExitStack() as undo:
            undo.callback(bookmark())
            super().__init__((), assets or Assets(), dimensions, seed=seed)
            undo.callback(super().close)
            self._marks = open_mark_log(self)
            undo.callback(self._marks.close)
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
        self._step(self.dt if dt is None else dt, [])

    def run(self, steps: int | None = None, *, seconds: float | None = None, holding: Actions = ()) -> None:
        """Run this many steps, or as many as it takes for `seconds` to pass.

        The actions in `holding` are down for just these steps, and stay down if the next run holds them too.
        """
        if steps is None and seconds is not None:
            steps = self._steps_in(seconds)
        elif steps is None or seconds is not None or isinstance(steps, float) or steps < 0:
            raise ValueError(
                "give either a whole number of steps, as run(30), or a time, as run(seconds=0.5)"
            )
        actions = _as_list(holding)
        for _ in range(steps):
            self._step(self.dt, actions)

    def run_until(
        self, condition: type | Callable[[], object], *, within: float = 10, holding: Actions = ()
    ) -> int:
        """Step until a function returns true or an event of a type is emitted, and return the steps run.

        It always runs at least one. If `within` seconds of game time pass first, the test fails.
        """
        __tracebackhide__ = True
        if not callable(condition):
            raise TypeError(
                f"expected an event type or a function, but got {condition!r}: put lambda: before it"
            )
        limit, actions = max(self._steps_in(within), 1), _as_list(holding)
        for steps in range(1, limit + 1):
            self._step(self.dt, actions)
            if self.events(condition) if isinstance(condition, type) else condition():
                return steps
        seen = ", ".join(kind.__name__ for kind in self._history) or "none"
        raise AssertionError(
            f"after {within:g} s ({limit} steps), {_describe_wait(condition)}\nEvents so far: {seen}"
        )

    # Widgets, each given by its name, its text or its entity; and the lines of Menus

    def widget(self, name: str, kind: type[Kind]) -> Kind:
        """The component of the widget with this name or text."""
        return self.get(find_widget(self, name), kind)

    def hover(self, target: str | int, *, across: float = 0.5, row: int | None = None) -> None:
        """Put the mouse on a widget, so far `across` it, or on a list's `row`, scrolling if need be."""
        __tracebackhide__ = True
        widgets.hover(self, target, across, row)

    def click(self, target: str | int, *, across: float = 0.5, row: int | None = None) -> None:
        """`hover`, and then press and release the left button. The test fails if a player could not."""
        __tracebackhide__ = True
        widgets.click(self, target, across, row)

    def focus(self, target: str | int) -> None:
        """Press the d-pad until a widget has the focus. The test fails if no presses lead there."""
        __tracebackhide__ = True
        widgets.focus(self, target)

    def choose(self, target: str | int) -> None:
        """`focus`, and then press the pad's A."""
        __tracebackhide__ = True
        self.tap("pad:a", player=widgets.focus(self, target))

    def tap(self, *actions: str, player: int = 1) -> None:
        """Press and release each action or control in turn, in two steps."""
        for action in actions:
            widgets.tap(self, action, player)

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

    def add_level(
        self, drawing: str, legend: Legend | None = None, *, tile: float = 16
    ) -> dict[str, list[int]]:
        r"""Spawn an entity for each character, and return them by character. The lower left is the origin.

        `#` is solid, `-` a one-way platform, `H` a ladder, `/` and `\` slopes, and `.` or a space nothing.
        `legend` gives the components of other characters. A Body stands on the floor of its cell, and
        anything else is at the middle. A Transform in the legend counts from there.
        """
        return spawn_level(self, drawing, legend or {}, tile)

    # Drawing

    def render(self, alpha: float = 1.0) -> None:
        """Run the RENDER phase. What was drawn for this one frame is then gone, even with no renderer."""
        super().render(alpha)
        self._marks.end_frame()

    def picture(self, width: int, height: int, *, backend: Backend = "software") -> Pixels:
        """Draw the world as it is now, on a screen of this size, and return its RGBA rows from the top."""
        from ecs_engine.testing.drawing import draw_once

        return draw_once(self, width, height, backend)

    def _step(self, dt: float, actions: list[str]) -> None:
        self._hold(actions)
        self._marks.begin_step()
        super().step(dt)
        for batch in self._log.last:
            self._history[batch.kind].append((self.steps, batch))

    def _hold(self, actions: list[str]) -> None:
        for action in [action for action in self._held if action not in actions]:
            self._held.remove(action)
            # A test that has pressed it since the run ended has taken it over.
            if not feed_of(self.input).is_changing((action, 1)):
                self.input.release(action)
        for action in actions:
            if action not in self._held:
                self.input.press(action)
                self._held.append(action)

    def _steps_in(self, seconds: float) -> int:
        if not 0 <= seconds < math.inf:
            raise ValueError(f"a time must be a finite number of seconds, zero or more, not {seconds!r}")
        return math.ceil((seconds - TIME_TOLERANCE) / self.dt)


def _as_list(actions: Actions) -> list[str]:
    return [actions] if isinstance(actions, str) else list(actions)


def _describe_wait(condition: type | Callable[[], object]) -> str:
    if isinstance(condition, type):
        return f"no {condition.__name__} has been emitted"
    try:
        source = inspect.getsource(condition).strip()
    except (OSError, TypeError):
        source = repr(condition)
    return f"this is still not true: {source}"
