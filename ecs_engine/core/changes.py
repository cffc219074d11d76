"""Reading the record of changes. Every table stamps a row when its component comes, goes or is written."""

from collections.abc import Callable

from ecs_engine._native import Clock, Stamps, rows_changed
from ecs_engine.core.fields import Rows


class Watch:
    """Tells a cache which rows to look at again. Get it from `World.watch`."""

    def __init__(self, clock: Clock, stamps: tuple[Stamps, ...], catch_up: Callable[[], None]) -> None:
        self._clock, self._stamps, self._catch_up = clock, stamps, catch_up
        self._since = 0

    def poll(self) -> Rows:
        """The rows in which a watched component came, went or was written since the last poll, rising.

        The first poll lists every row that has held one. A listed row may now be empty, or another
        entity's, and may lie beyond the end of a table's columns: ask `Table.has`.
        """
        self._catch_up()
        rows = rows_changed(self._stamps, self._since)
        self._since = self._clock.advance()
        return rows

    def reset(self) -> None:
        """Make the next poll list everything again, as after an error half-way through an update."""
        self._since = 0
