"""Every clip that a world plays, laid end to end in arrays. A slot is one frame of one clip."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from math import nan

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.animation import Animator
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import NO_NAME, code_of, text_of
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.sheet import EVERY_FRAME, Clip, Sheet

_log = logging.getLogger("ecs_engine.assets")

_CLIP = [("first_slot", np.intp), ("count", np.intp), ("length", np.intp), ("seconds", float)]
_SLOT = [
    *[("sheet_frame", np.int32), ("duration", float), ("first_trigger", np.intp), ("triggers", np.intp)],
    *[("width", float), ("height", float), ("pivot_x", float), ("pivot_y", float)],
]
_TRIGGER = [("name", np.int32), ("marker", np.int32)]
_MARKER = [(name, float) for name in ("x", "y", "left", "top", "width", "height")]


class _Records(dict[str, Array]):
    """Columns that grow by whole records."""

    def __init__(self, fields: Sequence[tuple[str, type]]) -> None:
        super().__init__({name: np.zeros(0, dtype) for name, dtype in fields})
        self.count = 0

    def extend(self, records: list[tuple[float, ...]]) -> None:
        for (name, column), values in zip(list(self.items()), zip(*records, strict=True), strict=False):
            self[name] = np.concatenate([column, np.array(values, column.dtype)])
        self.count += len(records)


class _PairIndex:
    """Numbers pairs of small integers in the order in which they are added."""

    def __init__(self) -> None:
        # The last key is above every real one, so that a search always lands on something.
        self._keys: Array = np.array([np.iinfo(np.int64).max])
        self._numbers: Array = np.array([-1], np.intp)

    def find(self, first: Array, second: Array | int) -> Array:
        """The number of each pair, or -1."""
        keys = (first.astype(np.int64) << 32) + second
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, self._numbers[places], -1)

    def extend(self, pairs: list[tuple[int, int]]) -> None:
        keys = np.concatenate([self._keys, np.array([(a << 32) + b for a, b in pairs], np.int64)])
        numbers = np.concatenate([self._numbers, np.arange(len(pairs)) + len(self._keys) - 1])
        order = keys.argsort()
        self._keys, self._numbers = keys[order], numbers[order]


class ClipLibrary:
    """Filled as clips are asked for, and emptied by a reload. Its numbers mean nothing outside one step."""

    def __init__(self) -> None:
        self.assets_version = -1
        self._ever_played: set[tuple[int, int]] = set()
        self.clear()

    def clear(self) -> None:
        self.clips, self.slots = _Records(_CLIP), _Records(_SLOT)
        self.triggers, self.markers = _Records(_TRIGGER), _Records(_MARKER)
        self.marker_names: list[tuple[str, ...]] = []
        """For each slot."""
        self._clip_index, self._marker_index = _PairIndex(), _PairIndex()

    def find_clips(self, world: World, rows: Rows, sheets: Array, names: Array | int) -> Array:
        """The clip that each row names by the codes of a sheet and a clip."""
        found = self._clip_index.find(sheets, names)
        while found.min(initial=0) < 0:
            first = int(found.argmin())
            entity = int(store_of(world).entities[rows[first]])
            key = int(sheets[first]), int(np.broadcast_to(names, sheets.shape)[first])
            sheet = sheet_of(world, key[0], entity)
            self._add(sheet, self._clip_of(sheet, key, entity))
            self._clip_index.extend([key])
            found = self._clip_index.find(sheets, names)
        return found

    def find_markers(self, slots: Array, names: Array | int) -> Array:
        """The index in `markers` of each slot's marker of that name, or -1."""
        return self._marker_index.find(slots, names)

    def _clip_of(self, sheet: Sheet, key: tuple[int, int], entity: int) -> Clip:
        name = text_of(key[1])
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

    def _add(self, sheet: Sheet, clip: Clip) -> None:
        first_slot = self.slots.count
        slots: list[tuple[float, ...]] = []
        triggers: list[tuple[float, ...]] = []
        for index, duration, fired in zip(clip.frames, clip.durations, clip.triggers, strict=True):
            frame = sheet.frames[index]
            first_trigger = self.triggers.count + len(triggers)
            slots.append((index, duration, first_trigger, len(fired), *frame.size, *frame.pivot))
            triggers += [(code_of(trigger.name), code_of(trigger.marker)) for trigger in fired]
        markers = {
            (slot, code_of(name)): (marker.x, marker.y, *(marker.rect or (nan,) * 4))
            for slot, group in enumerate(clip.markers, first_slot)
            for name, marker in group.items()
        }
        self.clips.extend([(first_slot, len(slots), clip.length, sum(clip.durations))])
        self.slots.extend(slots)
        self.triggers.extend(triggers)
        self.markers.extend(list(markers.values()))
        self._marker_index.extend(list(markers))
        self.marker_names += [tuple(group) for group in clip.markers]


def clip_library(world: World) -> ClipLibrary:
    library = world.resource(ClipLibrary)
    version = assets_version(world)
    if library.assets_version != version:
        library.assets_version = version
        library.clear()
    return library


def opening_slots(world: World, rows: Rows) -> Array:
    """The slot on which each row's Animator is about to start."""
    store, library = store_of(world), clip_library(world)
    animators = store.table(Animator)
    clips = library.find_clips(world, rows, store.table(Sprite)["sheet"][rows], animators["clip"][rows])
    last, seek = library.clips["count"][clips] - 1, animators["_seek"][rows]
    frames = np.where(seek < 0, last * (animators["speed"][rows] < 0), np.minimum(seek, last))
    slots: Array = library.clips["first_slot"][clips] + frames
    return slots


def opening_frames(world: World) -> tuple[Rows, Array]:
    """The sprites whose Animators have yet to play, and the frames of their sheets that they start on."""
    store = store_of(world)
    rows = store.select(Animator, Sprite).rows
    rows = rows[store.table(Animator)["_playing"].take(rows) == NO_NAME]
    if not len(rows):
        return rows, rows
    slots = opening_slots(world, rows)
    return rows, clip_library(world).slots["sheet_frame"][slots]


def assets_version(world: World) -> int:
    return world._assets.version if world._assets else 0
