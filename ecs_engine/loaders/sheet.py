"""A sprite sheet as the engine sees it, whatever file it came from. Nothing here can be changed.

Places on a frame are in frame pixels: from the top left of the untrimmed, upright frame, with y down. They
are continuous, so (0, 0) is the outer corner of the first pixel and x=40 is 24 to the right of x=16.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.errors import AssetError, did_you_mean

Pixels = NDArray[np.uint8]
"""A picture of shape (height, width, 4): straight-alpha RGBA, top row first."""

DEFAULT_DURATION = 0.1
"""Seconds that a frame shows when its file does not say. It is Aseprite's default too."""

EVERY_FRAME = ""
"""The name of the clip that any sheet can play: all its frames, in order, for ever."""


class Rect(NamedTuple):
    """A rectangle of whole pixels."""

    left: int
    top: int
    width: int
    height: int


class Borders(NamedTuple):
    """The rim of a nine-patch, which keeps its size: pixels inward from each edge of the untrimmed frame."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, slots=True)
class Marker:
    """A named point on a frame, and perhaps a rectangle: (left, top, width, height)."""

    x: float
    y: float
    rect: tuple[float, float, float, float] | None = None


class Trigger(NamedTuple):
    """An event to fire on reaching a frame, and the name of the marker that says where, if any."""

    name: str
    marker: str | None = None


NO_MARKERS: Mapping[str, Marker] = MappingProxyType({})


@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """One picture of a sheet."""

    page: int
    rect: Rect
    """The pixels as they lie in the page. When `rotated`, its width is the picture's height."""
    size: tuple[int, int]
    """Width and height of the whole upright frame, before trimming."""
    pivot: tuple[float, float]
    rotated: bool = False
    """The page holds the picture turned 90 degrees clockwise: its top left is at the top right of `rect`."""
    offset: tuple[int, int] = (0, 0)
    """Where the top left of the trimmed, upright picture lies in the whole frame."""
    duration: float = DEFAULT_DURATION
    """In seconds, always above zero."""
    markers: Mapping[str, Marker] = field(default_factory=lambda: NO_MARKERS)
    triggers: tuple[Trigger, ...] = ()
    """What the art file itself fires on this frame. Every clip that shows the frame includes them."""
    name: str = ""
    borders: Borders | None = None
    """Set on a nine-patch. Opposite borders never overlap."""

    @property
    def trimmed_size(self) -> tuple[int, int]:
        """Width and height of the stored picture once it is upright."""
        _, _, width, height = self.rect
        return (height, width) if self.rotated else (width, height)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip:
    """An animation. Its four tuples are one cycle, with an entry for each position, and never empty.

    A player counts positions from 0, shows `frames[position % len(frames)]`, and holds position
    `length - 1` once that has been played.
    """

    frames: tuple[int, ...]
    """Sheet indices in play order. Reverse and ping-pong are unrolled: 0, 1, 2, 3, 2, 1."""
    durations: tuple[float, ...]
    """In seconds, always above zero."""
    markers: tuple[Mapping[str, Marker], ...]
    """The frame's own markers, together with those that this clip gives it."""
    triggers: tuple[tuple[Trigger, ...], ...]
    """In firing order."""
    repeat: int = 0
    """How many times it plays, or 0 for ever. In a ping-pong each one-way pass counts as a time."""
    length: int = 0
    """How many positions are played before it finishes, or 0 if it never does."""


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """Frames cut from one or more pictures, and the clips that play them. A reload makes a new Sheet."""

    name: str
    pages: tuple[Pixels, ...]
    frames: tuple[Frame, ...]
    clips: Mapping[str, Clip] = field(default_factory=dict)
    declared_markers: tuple[str, ...] = ()
    """Marker names in the order that the file lists them, which the frames alone cannot tell."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "clips", MappingProxyType(dict(self.clips)))
        for page in self.pages:
            page.flags.writeable = False

    def __repr__(self) -> str:
        return f"<Sheet {self.name!r}: {len(self.frames)} frames, clips {list(self.clips)}>"

    @cached_property
    def marker_names(self) -> tuple[str, ...]:
        """Every marker that any frame or clip has, in the order of the file."""
        groups = [frame.markers for frame in self.frames]
        groups += [markers for clip in self.clips.values() for markers in clip.markers]
        return tuple(dict.fromkeys([*self.declared_markers, *(name for group in groups for name in group)]))

    def clip(self, name: str) -> Clip:
        """Return the clip of this name. The empty name loops every frame of the sheet."""
        if name in self.clips:
            return self.clips[name]
        if name == EVERY_FRAME:
            return self._every_frame
        known = ", ".join(sorted(self.clips)) or "none (the clip '' plays every frame)"
        raise AssetError(
            f"{self.name} has no clip {name!r}. It has: {known}.{did_you_mean(name, self.clips)}"
        )

    def frame_index(self, name: str) -> int:
        """Return the index of the frame that an atlas calls `name`."""
        if name not in self._indices:
            raise AssetError(f"{self.name} has no frame named {name!r}.{did_you_mean(name, self._indices)}")
        return self._indices[name]

    def image(self, index: int) -> Pixels:
        """Return a new array holding one frame, untrimmed and upright."""
        if not -len(self.frames) <= index < len(self.frames):
            raise AssetError(f"{self.name} has no frame {index}: it has 0 to {len(self.frames) - 1}")
        frame = self.frames[index]
        left, top, width, height = frame.rect
        stored = self.pages[frame.page][top : top + height, left : left + width]
        upright = np.rot90(stored) if frame.rotated else stored
        whole = np.zeros((frame.size[1], frame.size[0], 4), np.uint8)
        x, y = frame.offset
        whole[y : y + upright.shape[0], x : x + upright.shape[1]] = upright
        return whole

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {frame.name: index for index, frame in reversed(list(enumerate(self.frames))) if frame.name}

    @cached_property
    def _every_frame(self) -> Clip:
        return Clip(
            frames=tuple(range(len(self.frames))),
            durations=tuple(frame.duration for frame in self.frames),
            markers=tuple(frame.markers for frame in self.frames),
            triggers=tuple(frame.triggers for frame in self.frames),
        )
