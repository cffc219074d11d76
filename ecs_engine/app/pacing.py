"""Keeps frames even, whether or not the driver waits for the display."""

import time
from collections.abc import Callable

HEADROOM = 1.05
"""The cap lies this far above the refresh rate, so that where vsync works it alone sets the pace."""

JITTER = 0.002
"""Seconds. A frame time this close to a whole number of refreshes is that number, measured late or early."""


class Pacer:
    def __init__(
        self,
        refresh_rate: float,
        now: Callable[[], float] = time.perf_counter,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._period = 1 / refresh_rate
        self._now = now
        self._sleep = sleep
        self._last = now()
        self._unspent = 0.0

    def wait(self) -> float:
        """Wait until the next frame is due, and return the seconds since the last."""
        early = self._last + self._period / HEADROOM - self._now()
        if early > 0:
            self._sleep(early)
        previous, self._last = self._last, self._now()
        return self._smoothed(self._last - previous)

    def restart(self) -> None:
        """Leave out the time since the last frame, so that the game does not hurry to make up for loading."""
        self._last = self._now()

    def _smoothed(self, measured: float) -> float:
        """What rounding takes off is paid back a little each frame, so the game keeps time with the wall."""
        whole = round(measured / self._period) * self._period
        if abs(measured - whole) > JITTER:
            return measured
        self._unspent += measured - whole
        repaid = self._unspent / 8
        self._unspent -= repaid
        return whole + repaid
