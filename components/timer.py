"""Counting time."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Self

from ecs_engine.core.component import component


@component
class Timer:
    """Emits `TimerFired` every `interval` seconds. One that does not `repeat` deactivates as it fires.

    `elapsed` is the time since it last fired. Deactivating sets that back to zero.
    """

    interval: float
    repeat: bool = True
    active: bool = True
    _: KW_ONLY
    elapsed: float = 0

    @classmethod
    def per_second(cls, ticks: float, *, active: bool = True) -> Self:
        """A repeating timer that fires `ticks` times a second."""
        if not ticks > 0:
            raise ValueError(f"a timer needs more than 0 ticks a second, not {ticks!r}")
        return cls(1 / ticks, active=active)

    if not TYPE_CHECKING:
        # No system could notice a timer that is switched off and on again between two steps.
        def __setattr__(self, name: str, value: object) -> None:
            super().__setattr__(name, value)
            if name == "active" and not value:
                self.elapsed = 0
