"""A sheet while it is being read: what each format fills in, and what a .sheet.toml adds to."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import MAX_ENTRIES, MAX_PIXELS, check_count
from ecs_engine.loaders.sheet import Clip, Frame, Marker, Pixels, Rect, Sheet, Trigger
from ecs_engine.loaders.sheets.frames import check_inside, fitted_borders, plain_frame, shifted
from ecs_engine.loaders.sheets.values import Value

DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
"""In the order that Aseprite numbers them."""


class IsMap(AssetError):
    """The file is a map. Its tiles make a sheet, but not one that a .sheet.toml can add to."""

    def __init__(self, label: str) -> None:
        editor = "an LDtk" if label.lower().endswith(".ldtk") else "a Tiled"
        super().__init__(f"{label} is {editor} map. Name its tileset's image instead.")


class SliceKey(NamedTuple):
    """Where an Aseprite slice is from `frame` on. Its pivot and centre count from its own top left."""

    frame: int
    bounds: Rect
    pivot: tuple[int, int] | None
    centre: Rect | None
    """The part of a nine-patch that stretches."""

    def marker(self) -> Marker | None:
        left, top, width, height = map(float, self.bounds)
        if width <= 0 or height <= 0:
            return None
        x, y = self.pivot or (width / 2, height / 2)
        return Marker(left + x, top + y, (left, top, width, height))


@dataclass
class Tag:
    """A clip as it was authored. A position counts frames in play order, from 0, less inner tags' repeats."""

    frames: Sequence[int]
    direction: str = "forward"
    repeat: int = 0
    steps: Sequence[int] | None = None
    """One forward pass as indices into `frames`, if tags inside this one may repeat or reverse some."""
    durations: Sequence[float] | None = None
    """One for each of `frames`, in place of the frames' own."""
    markers: dict[int, dict[str, Marker]] = field(default_factory=dict)
    triggers: dict[int, list[Trigger]] = field(default_factory=dict)

    def order(self) -> list[int]:
        """Return the index into `frames` of each position."""
        return self._cycle(range(len(self.frames)))

    def played(self) -> list[tuple[int, tuple[int, ...]]]:
        """Return one cycle: each index into `frames`, and the positions whose markers and triggers it has.

        The way back of a ping-pong also has those of the way out.
        """
        steps, last = self._steps(), len(self.frames) - 1
        played: list[tuple[int, tuple[int, ...]]] = []
        for number, step in enumerate(self._cycle(steps)):
            position = last - step if self.direction.endswith("reverse") else step
            is_back = number >= len(steps) and position < last
            played.append((step, (position, 2 * last - position) if is_back else (position,)))
        return played

    def length(self) -> int:
        """Return how many frames are played in all, or 0 for no end."""
        count = len(self._steps())
        if self.repeat and count > 1 and self.direction.startswith("pingpong"):
            return self.repeat * (count - 1) + 1
        return self.repeat * count

    def _steps(self) -> Sequence[int]:
        return self.steps or range(len(self.frames))

    def _cycle(self, steps: Sequence[int]) -> list[int]:
        """A ping-pong shows each end once."""
        outward = list(reversed(steps) if self.direction.endswith("reverse") else steps)
        return outward + outward[-2:0:-1] if self.direction.startswith("pingpong") else outward


class Namer:
    """Keeps things that share a name apart: "walk", then "walk#2", then "walk#3"."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def unique(self, name: str) -> str:
        candidate = name
        while candidate in self._uses:
            self._uses[name] += 1
            candidate = f"{name}#{self._uses[name]}"
        self._uses[candidate] = 1
        return candidate


class Draft:
    """Pages, frames and tags, with markers and triggers kept by frame index until `finish`."""

    def __init__(self, label: str, pages: Iterable[Pixels] = (), frames: Iterable[Frame] = ()) -> None:
        self.label = label
        self.pages = list(pages)
        self.frames = list(frames)
        self.tags: dict[str, Tag] = {}
        self.marker_names: dict[str, None] = {}
        self.markers: defaultdict[int, dict[str, Marker]] = defaultdict(dict)
        self.triggers: defaultdict[int, list[Trigger]] = defaultdict(list)
        self.slices: dict[str, SliceKey] = {}
        """Where each Aseprite slice is at first."""
        self.frame_numbers: list[int] = []
        """Aseprite's number for each frame, if an export left some out or repeats them."""
        self._pixels = 0
        self._tag_names = Namer()
        self._slice_names = Namer()
        self._entries = 0

    def spend(self, entries: int) -> None:
        """Count work that is about to be done, and refuse a file that asks for too much."""
        self._entries += entries
        check_count(self.label, self._entries, "or more markers, triggers and clip frames", MAX_ENTRIES)

    def add_page(self, image: Path, files: Files, frames: Iterable[tuple[Frame, Value]]) -> None:
        """Add the picture in a file, and its frames, each with the place where it is written."""
        self._pixels += files.count_pixels(image)
        check_count(self.label, self._pixels, "or more pixels", MAX_PIXELS)
        page, label = files.read_image(image), files.label(image)
        for frame, written in frames:
            check_inside(frame.rect, page, label, written)
            self.frames.append(replace(frame, page=len(self.pages)) if self.pages else frame)
        self.pages.append(page)

    def add_tag(self, name: str, tag: Tag) -> None:
        self.spend(len(tag.frames))
        self.tags[self._tag_names.unique(name)] = tag

    def add_slice(self, name: str, keys: Iterable[SliceKey]) -> None:
        """Add a marker that follows an Aseprite slice: each key holds until the next.

        The first slice that has a centre gives a frame its borders.
        """
        self.spend(len(self.frames))
        name = self._slice_names.unique(name)
        self.marker_names[name] = None
        changes = {key.frame: (key, key.marker()) for key in keys}
        starts = sorted(changes)
        for index, number in enumerate(self.frame_numbers or range(len(self.frames))):
            begun = bisect_right(starts, number)
            key, marker = changes[starts[begun - 1]] if begun else (None, None)
            if key and marker:
                self.markers[index][name], frame = marker, self.frames[index]
                self.slices.setdefault(name, key._replace(frame=index))
                if key.centre and not frame.borders:
                    centre = shifted(key.centre, key.bounds.left, key.bounds.top)
                    self.frames[index] = replace(frame, borders=fitted_borders(centre, frame.size))

    def add_cel_text(self, index: int, text: str) -> None:
        """Add the triggers that an Aseprite cel's user data names: "footstep@foot, shake"."""
        parts = re.split(r"[,;\r\n]", text) if text else []
        self.spend(len(parts))
        for part in parts:
            name, _, marker = part.partition("@")
            if name.strip():
                self.triggers[index].append(Trigger(name.strip(), marker.strip() or None))

    def finish(self, name: str) -> Sheet:
        """Return the sheet, with its clips unrolled."""
        clips = {clip_name: self._unroll(tag) for clip_name, tag in self.tags.items()}
        agreed, durations = self._agreed_markers(), self._agreed_durations()
        frames = [
            replace(
                frame,
                duration=durations.get(index, frame.duration),
                markers=MappingProxyType(agreed[index] | self.markers[index]),
                triggers=tuple(self.triggers[index]),
            )
            for index, frame in enumerate(self.frames)
        ]
        return Sheet(name, tuple(self.pages), tuple(frames), clips, tuple(self.marker_names))

    def _unroll(self, tag: Tag) -> Clip:
        played = [(step, tag.frames[step], positions) for step, positions in tag.played()]
        frames = tuple(index for _, index, _ in played)
        durations = tag.durations or [self.frames[index].duration for index in tag.frames]
        self.spend(sum(len(self.markers[index]) + len(self.triggers[index]) for index in frames))
        return Clip(
            frames=frames,
            durations=tuple(durations[step] for step, _, _ in played),
            markers=tuple(self._markers_at(tag, positions, index) for _, index, positions in played),
            triggers=tuple(self._triggers_at(tag, positions, index) for _, index, positions in played),
            repeat=tag.repeat,
            length=tag.length(),
        )

    def _markers_at(self, tag: Tag, positions: tuple[int, ...], index: int) -> Mapping[str, Marker]:
        markers = dict(self.markers[index])
        for position in positions:
            markers |= tag.markers.get(position, {})
        return MappingProxyType(markers)

    def _triggers_at(self, tag: Tag, positions: tuple[int, ...], index: int) -> tuple[Trigger, ...]:
        given = [trigger for position in positions for trigger in tag.triggers.get(position, ())]
        return (*self.triggers[index], *given)

    def _agreed_durations(self) -> dict[int, float]:
        """Return, by frame, the duration that every clip that shows it gives it."""
        given: defaultdict[int, set[float]] = defaultdict(set)
        for tag in self.tags.values():
            for step, index in enumerate(tag.frames):
                given[index].add(tag.durations[step] if tag.durations else self.frames[index].duration)
        return {index: found.pop() for index, found in given.items() if len(found) == 1}

    def _agreed_markers(self) -> defaultdict[int, dict[str, Marker]]:
        """Return, by frame, the markers that clips give it and do not put in different places."""
        places: defaultdict[tuple[int, str], set[Marker]] = defaultdict(set)
        for tag in self.tags.values():
            order = tag.order()
            for position, markers in tag.markers.items():
                for name, marker in markers.items():
                    places[tag.frames[order[position]], name].add(marker)
        agreed: defaultdict[int, dict[str, Marker]] = defaultdict(dict)
        for (index, name), found in places.items():
            if len(found) == 1:
                agreed[index][name] = found.pop()
        return agreed


def one_frame(label: str, page: Pixels) -> Draft:
    """Return a sheet of a whole picture."""
    return Draft(label, [page], [plain_frame(Rect(0, 0, page.shape[1], page.shape[0]))])
