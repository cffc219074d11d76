"""Every clip that a world plays, laid end to end in arrays. A slot is one frame of one clip.

Drawing reads `Sprite.frame` and need not watch Animator, which is written in every step. Playback declares a
write to a Sprite only in a step that changes its frame, so `world.watch(Sprite)` lists just those rows.

The exception is an Animator that has yet to play, such as one spawned between a step and its drawing. Its
Sprite is to be drawn on the clip's first frame, without being written: pass the rows that
`world.watch(Sprite, presence=Animator)` lists to `opening_frames`.
"""

import logging
from dataclasses import replace
from math import nan
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.animation import Animator
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.core.kernels import I32, Int32s, Ints, Record, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.loaders.sheet import EVERY_FRAME, Clip, Sheet
from ecs_engine.tables import Array, Rows, code_of, name_of

NO_NAME = code_of(None)

_log = logging.getLogger("ecs_engine.assets")


class ClipRecord(Record):
    first_slot: int
    count: int
    length: int
    """How many frames it plays before it finishes, or 0 if it loops for ever."""
    seconds: float
    """Of one cycle."""


class Slot(Record):
    sheet_frame: I32
    duration: float
    first_trigger: int
    triggers: int
    first_marker: int
    markers: int
    width: float
    height: float
    pivot_x: float
    pivot_y: float


class TriggerRecord(Record):
    name: I32
    marker: I32


class MarkerRecord(Record):
    """In frame pixels. The rectangle is NaN if the marker has none."""

    name: I32
    x: float
    y: float
    left: float
    top: float
    width: float
    height: float


Slots = Annotated[Array, Slot]


class Clips(NamedTuple):
    """The library's arrays. `keys` are sorted, and hold a sheet's code above a clip's."""

    keys: Ints
    numbers: Ints
    """For each key, the clip's index in `records`."""
    records: Annotated[Array, ClipRecord]
    slots: Slots
    triggers: Annotated[Array, TriggerRecord]
    markers: Annotated[Array, MarkerRecord]


@inline
def find_clip(clips: Clips, sheet: int, name: int) -> int:
    """The number of a clip, by the codes of its sheet and its name, or -1 if it has not been loaded."""
    key, low, high = (sheet << 32) + name, 0, len(clips.keys)
    while low < high:
        middle = (low + high) >> 1
        if clips.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return clips.numbers[low] if low < len(clips.keys) and clips.keys[low] == key else -1


@kernel
def _find_clips(clips: Clips, sheets: Int32s, names: Int32s, found: Ints, start: int) -> int:
    """Fill `found` from `start` on. Returns the place of the first clip that is not loaded, or -1."""
    for place in range(start, len(found)):
        found[place] = find_clip(clips, int(sheets[place]), int(names[place]))
        if found[place] < 0:
            return place
    return -1


class ClipLibrary:
    """The resource that holds the clips. It fills as they are asked for, and a reload empties it."""

    def __init__(self) -> None:
        self._ever_played: set[tuple[int, int]] = set()
        self.clear(-1)

    def clear(self, assets_version: int) -> None:
        self.assets_version = assets_version
        records = (kind.zeros(0) for kind in (ClipRecord, Slot, TriggerRecord, MarkerRecord))
        self.clips = Clips(np.zeros(0, np.int64), np.zeros(0, np.int64), *records)
        self.marker_names: list[tuple[str, ...]] = []
        """For each slot."""

    def find_clips(self, world: World, rows: Rows, sheets: Array, names: Array | int) -> Array:
        """The number of the clip that each row names by the codes of a sheet and a clip."""
        found, names, missing = np.empty(len(rows), np.int64), np.full(len(rows), names, np.int32), 0
        while (missing := _find_clips(self.clips, sheets, names, found, missing)) >= 0:
            entity, key = int(world.row_entities[rows[missing]]), (int(sheets[missing]), int(names[missing]))
            sheet = sheet_of(world, key[0], entity)
            self._add(key, sheet, self._clip_of(sheet, key, entity))
        return found

    def _clip_of(self, sheet: Sheet, key: tuple[int, int], entity: int) -> Clip:
        name = name_of(key[1]) or EVERY_FRAME
        if name in sheet.clips or name == EVERY_FRAME:
            self._ever_played.add(key)
            return sheet.clip(name)
        problem = (
            f"entity {entity} plays {name!r}, but {sheet.name} has: "
            f"{', '.join(sorted(sheet.clips)) or 'no clips'}.{did_you_mean(name, sheet.clips)}"
        )
        if key not in self._ever_played:
            raise AssetError(problem)
        # An artist has just removed or renamed the clip, which should not end a running game.
        _log.warning("%s It shows the first frame until the clip is back.", problem)
        whole = sheet.clip(EVERY_FRAME)
        return replace(whole, frames=(0,), durations=whole.durations[:1], markers=({},), triggers=((),))

    def _add(self, key: tuple[int, int], sheet: Sheet, clip: Clip) -> None:
        old = self.clips
        slots: list[tuple[float, ...]] = []
        triggers: list[tuple[float, ...]] = []
        markers: list[tuple[float, ...]] = []
        for index, duration, fired, marked in zip(
            clip.frames, clip.durations, clip.triggers, clip.markers, strict=True
        ):
            frame = sheet.frames[index]
            own_triggers = len(old.triggers) + len(triggers), len(fired)
            own_markers = len(old.markers) + len(markers), len(marked)
            slots.append((index, duration, *own_triggers, *own_markers, *frame.size, *frame.pivot))
            triggers += [(code_of(trigger.name), code_of(trigger.marker)) for trigger in fired]
            markers += [(code_of(name), at.x, at.y, *(at.rect or (nan,) * 4)) for name, at in marked.items()]
        packed = (key[0] << 32) + key[1]
        place = old.keys.searchsorted(packed)
        self.clips = Clips(
            np.insert(old.keys, place, packed),
            np.insert(old.numbers, place, len(old.keys)),
            _extended(old.records, [(len(old.slots), len(slots), clip.length, sum(clip.durations))]),
            _extended(old.slots, slots),
            _extended(old.triggers, triggers),
            _extended(old.markers, markers),
        )
        self.marker_names += [tuple(group) for group in clip.markers]


def _extended(records: Array, more: list[tuple[float, ...]]) -> Array:
    return np.concatenate([records, np.array(more, records.dtype)], dtype=records.dtype)


def clip_library(world: World) -> ClipLibrary:
    """The world's library, emptied first if an asset has been reloaded."""
    library, version = world.resource(ClipLibrary), world.assets.version if world.has_assets else 0
    if library.assets_version != version:
        library.clear(version)
    return library


def opening_slots(world: World, rows: Rows) -> Array:
    """The slot on which each row's Animator is about to start."""
    library, animators = clip_library(world), world.table(Animator)
    found = library.find_clips(world, rows, world.table(Sprite)["sheet"][rows], animators["clip"][rows])
    last, seek = library.clips.records["count"][found] - 1, animators["_seek"][rows]
    frames = np.where(seek < 0, last * (animators["speed"][rows] < 0), np.minimum(seek, last))
    slots: Array = library.clips.records["first_slot"][found] + frames
    return slots


def opening_frames(world: World, rows: Rows) -> tuple[Rows, Array]:
    """The sprites among `rows` whose Animators have yet to play, and the sheet frames that they start on."""
    animators = world.table(Animator)
    if rows.size:
        unplayed = animators["_playing"].take(rows, mode="clip") == NO_NAME
        rows = rows[unplayed & animators.has(rows) & world.table(Sprite).has(rows)]
    if not rows.size:
        return rows, rows
    slots = opening_slots(world, rows)
    return rows, clip_library(world).clips.slots["sheet_frame"][slots]
