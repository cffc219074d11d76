"""The fade that hides a change of scene."""

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.scenes import FadeRequest


class Transition:
    """It is counted in steps, never by the clock, so a replay changes scene at the same step."""

    def __init__(self) -> None:
        self.color: tuple[int, ...] = (0, 0, 0)
        self.leaving = False
        """Whether the top scene is frozen while the fade covers it."""
        self._half = self._cover = self._cover_before = 0.0

    def begin(self, fade: FadeRequest, *, leaving: bool) -> None:
        self.color, self.leaving, self._half = fade.color, leaving, fade.seconds / 2
        if not leaving:
            self._cover = self._cover_before = 1.0

    def advance(self, seconds: float) -> None:
        self._cover_before = self._cover
        if self.leaving:
            self._cover = min(self._cover + seconds / self._half, 1)
            self.leaving = self._cover < 1 - TIME_TOLERANCE
        elif self._cover:
            self._cover = max(self._cover - seconds / self._half, 0)

    def cover(self, alpha: float) -> float:
        """How much of the picture is hidden, from 0 to 1, at a fraction of the way through the last step."""
        return self._cover_before + (self._cover - self._cover_before) * alpha
