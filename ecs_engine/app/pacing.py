"""Keeps frames even, whether or not the driver waits for the display."""

import time
from collections.abc import Callable

HEADROOM = 1.05
"""The frame rate is capped at this multiple of the refresh rate, so that a working vsync sets the pace."""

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
        self._error = 0.0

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
        """Round a frame time to whole refreshes, and spread the rounding error over later frames."""
        whole = round(measured / self._period) * self._period
        if abs(measured - whole) > JITTER:
            return measured
        self._error += measured - whole
        correction = self._error / 8
        self._error -= correction
        return whole + correction
