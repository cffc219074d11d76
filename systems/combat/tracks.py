"""Where a marker is on each frame of a clip, laid out for kernels."""

from typing import Annotated

import numpy as np

from ecs_engine.animation.clips import assets_version, clip_library
from ecs_engine.animation.markers import local_markers
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Float32s, Record, helper
from ecs_engine.core.world import World, store_of


class Track(Record):
    """`length` rows of `Tracks.places`, from `first`."""

    pivot_kind: float
    pivot_x: float
    pivot_y: float
    sheet: int
    clip_name: int
    marker: int
    first: int
    length: int


TrackRecords = Annotated[Array, Track]


MAX_TRACKS = 256
"""With more than this the list starts afresh, so that a pivot that is animated cannot grow it for ever."""


class Tracks:
    """Filled as spheres ask, and emptied by a reload."""

    records: Array
    places: Array
    """Pixels right of and above the pivot, before flips. NaN on a frame that lacks the marker."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._clear()

    def refresh(self, spheres: int) -> None:
        if self._assets_version != assets_version(self._world) or len(self.records) > MAX_TRACKS + spheres:
            self._clear()

    def add(self, row: int, clip: int, marker: int) -> None:
        """Add the track of a marker on the Sprite in `row`."""
        world, library = self._world, clip_library(self._world)
        sprites, rows = store_of(world).table(Sprite), np.array([row], np.intp)
        (found,) = library.find_clips(world, rows, sprites["sheet"][rows], clip)
        slots = library.clips["first_slot"][found] + np.arange(library.clips["count"][found])
        local = local_markers(world, rows.repeat(len(slots)), marker, slots)
        unflip = [-1 if sprites[field][row] else 1 for field in ("flip_x", "flip_y")]
        places = np.where(local.present[:, None], np.column_stack([local.x, local.y]) * unflip + 0.0, np.nan)
        track = *sprites["pivot"][row], sprites["sheet"][row], clip, marker, len(self.places), len(slots)
        self.records = np.array([*self.records.tolist(), track], Track.dtype)
        self.places = np.concatenate([self.places, places])

    def _clear(self) -> None:
        self._assets_version = assets_version(self._world)
        self.records, self.places = np.zeros(0, Track.dtype), np.zeros((0, 2))


@helper
def find_track(tracks: TrackRecords, sheet: int, clip: int, marker: int, pivots: Float32s, row: int) -> int:
    for index in range(len(tracks)):
        track = tracks[index]
        if (
            track.sheet == sheet
            and track.clip_name == clip
            and track.marker == marker
            and track.pivot_kind == pivots[row, 0]
            and track.pivot_x == pivots[row, 1]
            and track.pivot_y == pivots[row, 2]
        ):
            return index
    return -1
