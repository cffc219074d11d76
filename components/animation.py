"""Playing a sheet's clips, and following the places that are marked on its frames."""

from collections.abc import Mapping
from dataclasses import KW_ONLY
from types import MappingProxyType
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.component import component, derived
from ecs_engine.core.fields import Entity, Int32, Name, OptionalName, Stored

Position = tuple[float, ...]
"""(x, y), or (x, y, z) in a 3D world."""

NO_SEEK, SEEK_BEGINNING = -1, -2
"""What `Animator._seek` holds besides an index. Backwards, the beginning is the last frame."""


@component
class Animator:
    """Plays a clip of the Sprite's sheet. With no name, it loops every frame of the sheet.

    Assign `clip` to switch; the clip that is already playing carries on. A negative `speed` plays backwards.
    """

    clip: Name = ""
    speed: float = 1
    _: KW_ONLY
    paused: bool = False

    _playing: OptionalName = None
    _sheet: OptionalName = None
    _seek: Int32 = NO_SEEK
    _plays: Int32 = 0
    """How many times a clip has been started."""
    _position: int = 0
    """Counts frames from the start of the clip, on through its loops."""
    _previous_position: int = 0
    """Every position after this one, up to `_position`, was entered during the last step."""
    _frame: Int32 = 0
    _sheet_frame: Int32 = 0
    _elapsed: float = 0
    _duration: float = 0
    _ended: Annotated[int, Stored(np.int8)] = 0
    """1 once it has run off the clip's end, and -1 off its start."""

    @property
    def frame(self) -> int:
        """The index in the clip. Assign it to play on from that frame."""
        if self._seek != NO_SEEK:
            return max(self._seek, 0)
        return self._frame if self.clip == self._playing else 0

    @frame.setter
    def frame(self, index: int) -> None:
        if index < 0:
            raise ValueError(f"Animator.frame counts from 0, so it cannot be {index}")
        self._seek = index

    @property
    def finished(self) -> bool:
        """Whether a clip that does not loop has played out and is holding its last frame."""
        return bool(self._ended) and self.clip == self._playing and self._seek == NO_SEEK

    def restart(self) -> None:
        """Play the clip again from its beginning."""
        self._seek = SEEK_BEGINNING


class MarkerPlaces(NamedTuple):
    points: Mapping[str, Position] = MappingProxyType({})
    rects: Mapping[str, tuple[Position, ...]] = MappingProxyType({})


@component
class Markers:
    """The markers of the frame on show, in world space. They are worked out when read, and not before."""

    @property
    def points(self) -> Mapping[str, Position]:
        """Each marker's position. A marker that this frame lacks is absent."""
        return derived(self, MarkerPlaces()).points

    @property
    def rects(self) -> Mapping[str, tuple[Position, ...]]:
        """Each rectangle's corners, counter-clockwise from the one that is bottom left in the art."""
        return derived(self, MarkerPlaces()).rects


def _pair(point: tuple[float, float]) -> tuple[float, float]:
    x, y = point
    return float(x), float(y)


@component
class Attached:
    """Keeps the Transform on a marker of another entity. If that one despawns, this one stays where it is.

    On frames that lack the marker it sits at `fallback`, in pixels right of and above the holder's pivot.
    With `turn` it also takes the holder's flips, and its rotation plus `angle`.
    """

    entity: Entity
    marker: Name
    fallback: Annotated[tuple[float, float], Stored(np.dtype((np.float64, 2)), _pair, _pair)] = (0, 0)
    _: KW_ONLY
    turn: bool = True
    angle: float = 0

    _holder: Entity = 0
    """The entity on which it was last placed."""
