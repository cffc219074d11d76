"""Turns irregular frame times into fixed steps."""

MAX_STEPS_PER_FRAME = 5
"""After a stall the backlog is dropped, since catching up would make the next frame slower still."""

TIME_TOLERANCE = 1e-9
"""Seconds. Sums of 1/60 fall short of round numbers by far less, and no game tells times this close apart."""


class FixedClock:
    def __init__(self, dt: float) -> None:
        self.dt = dt
        self._owed = 0.0

    def advance(self, elapsed: float, scale: float = 1.0) -> int:
        """Return how many steps to run for a frame that took `elapsed` seconds, sped up by `scale`."""
        self._owed += max(elapsed, 0.0) * scale
        steps = int((self._owed + TIME_TOLERANCE) / self.dt)
        self._owed -= steps * self.dt
        return min(steps, int(MAX_STEPS_PER_FRAME * max(scale, 1.0)))

    def fill(self) -> None:
        """Put the present at the last step, where a frozen scene was drawn, so that it never slips back."""
        self._owed = self.dt

    @property
    def alpha(self) -> float:
        """How far the present lies between the last two steps, from 0 to 1."""
        return min(max(self._owed / self.dt, 0.0), 1.0)
