"""What a side of a benchmark hands to its worker. Peers import this too, so it needs only Python."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

DT = 1 / 60

Scene = dict[str, Any]
"""Plain data, from which each side builds the same situation. It is passed as keyword arguments."""

Numbers = list[list[float]]
"""A row for each thing in a scene."""


class Trial(NamedTuple):
    step: Callable[[], object]
    """The work that is timed."""
    outcome: Callable[[], Any]
    """Plain data that shows the work was done."""
    before: Callable[[], object] = lambda: None
    """Runs ahead of each step, off the clock."""

    def run(self, steps: int) -> Any:
        """Take some steps untimed, and return the outcome."""
        for _ in range(steps):
            self.before()
            self.step()
        return self.outcome()

    def after(self, steps: int) -> "Trial":
        """The same trial, but so many steps go ahead of its first, off the clock."""
        return self._replace(before=cache(lambda: self.run(steps)))
