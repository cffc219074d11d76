"""The clips, markers and triggers of a .sheet.toml."""

from dataclasses import replace

from ecs_engine.core.errors import did_you_mean
from ecs_engine.loaders.limits import MAX_DURATION, MAX_FRAMES, MAX_REPEAT, MIN_DURATION, check_count
from ecs_engine.loaders.sheet import Marker, Trigger
from ecs_engine.loaders.sheets.draft import DIRECTIONS, Draft, Tag
from ecs_engine.loaders.sheets.values import Value

_CLIP_KEYS = ("frames", "fps", "durations", "loop", "repeat", "direction", "markers", "triggers")


def add_clips_and_markers(draft: Draft, table: Value, frame_summary: str) -> None:
    """Apply the `clips` and `markers` keys. `frame_summary` tells an error what frames there are."""
    frames = frames_of(draft, frame_summary)
    for written in table["markers"].one_or_many():
        _place_marker(draft, written, frames, draft.markers)
    clips = table["clips"].entries()
    for name, clip in clips.items():
        draft.tags[name] = _read_clip(draft, name, clip.only(*_CLIP_KEYS), frames)
        for written in clip["markers"].one_or_many():
            _place_marker(draft, written, _positions(name, draft.tags[name]), draft.tags[name].markers)
    # A trigger may name a marker that only a later clip brings.
    for name, clip in clips.items():
        for written in clip["triggers"].one_or_many():
            _place_trigger(draft, written, _positions(name, draft.tags[name]), draft.tags[name])


class _Indexer:
    """Reads references to the frames of a sheet, or to the positions of a clip."""

    def __init__(self, count: int, frame_summary: str, names: dict[str, int]) -> None:
        self.count = count
        self._frame_summary = frame_summary
        self._names = {name: index for name, index in names.items() if name}

    def read(self, references: Value) -> list[int]:
        return [self._index(reference) for reference in references.one_or_many()]

    def key(self, key: str, entry: Value) -> int:
        """Read the key of a table's entry, which is text even where it is an index."""
        is_index = key not in self._names and key.isascii() and key.isdigit() and len(key) < 10
        return self._index(replace(entry, raw=int(key) if is_index else key))

    def _index(self, reference: Value) -> int:
        if isinstance(reference.raw, str) and self._names:
            return reference.frame_named(self._names)
        index = reference.whole()
        if not 0 <= index < self.count:
            raise reference.error(f"is {index}, but {self._frame_summary} (0 to {self.count - 1})")
        return index


def frames_of(draft: Draft, frame_summary: str) -> _Indexer:
    """Return a reader of references to the frames of a sheet."""
    names = {frame.name: index for index, frame in enumerate(draft.frames)}
    return _Indexer(len(draft.frames), frame_summary, names)


def _positions(name: str, tag: Tag) -> _Indexer:
    count = len(tag.order())
    return _Indexer(count, f"it counts within the clip, and {name!r} has {count} frames", {})


def _read_clip(draft: Draft, name: str, clip: Value, frames: _Indexer) -> Tag:
    """Return a new clip, or the imported clip of this name with the given keys changed."""
    if clip["frames"]:
        tag = Tag(frames.read(clip["frames"]))
    elif name in draft.tags:
        tag = draft.tags[name]
    else:
        imported = f", and the clips to add to are: {', '.join(draft.tags)}" if draft.tags else ""
        raise clip.error(f"has no frames = [...]{imported}.{did_you_mean(name, draft.tags)}")
    if not tag.frames:
        raise clip["frames"].error("is empty, but a clip needs at least one frame")
    check_count(f"{clip.file}: {clip.place}", len(tag.frames), "frames", MAX_FRAMES)
    if clip["direction"]:
        tag.direction = clip["direction"].choice(DIRECTIONS)
    tag.durations = _read_durations(clip, len(tag.frames))
    tag.repeat = _read_repeat(clip, tag)
    draft.spend(len(tag.frames))
    return tag


def _read_durations(clip: Value, count: int) -> list[float] | None:
    clip.at_most_one("fps", "durations")
    if clip["fps"]:
        return [1 / clip["fps"].number(1 / MAX_DURATION, 1 / MIN_DURATION)] * count
    if not clip["durations"]:
        return None
    seconds = [each.number(MIN_DURATION, MAX_DURATION) for each in clip["durations"].one_or_many()]
    if not clip["durations"].is_list:
        return seconds * count
    if len(seconds) != count:
        raise clip["durations"].error(f"has {len(seconds)} entries, but the clip has {count} frames")
    return seconds


def _read_repeat(clip: Value, tag: Tag) -> int:
    if clip["repeat"]:
        repeat = clip["repeat"].whole(0, MAX_REPEAT)
        if clip["loop"] and clip["loop"].flag() != (repeat == 0):
            raise clip.error("has a loop and a repeat that disagree. Keep one of them.")
        return repeat
    if not clip["loop"]:
        return tag.repeat
    there_and_back = tag.direction.startswith("pingpong") and len(tag.frames) > 1
    return 0 if clip["loop"].flag() else 2 if there_and_back else 1


def _place_marker(
    draft: Draft, written: Value, indexer: _Indexer, places: dict[int, dict[str, Marker]]
) -> None:
    name = written.only("name", "frame", "at", "rect")["name"].text()
    marker = _read_marker(written)
    indices = indexer.read(written["frame"]) if written["frame"] else range(indexer.count)
    draft.spend(len(indices))
    draft.marker_names[name] = None
    for index in indices:
        places.setdefault(index, {})[name] = marker


def _read_marker(written: Value) -> Marker:
    rect = None
    if written["rect"]:
        left, top, width, height = written["rect"].exactly("left", "top", "width", "height")
        rect = left.number(), top.number(), width.number(0), height.number(0)
    if written["at"]:
        x, y = written["at"].exactly("x", "y")
        return Marker(x.number(), y.number(), rect)
    if rect is None:
        raise written.error("needs at = [x, y] or rect = [left, top, width, height]")
    return Marker(rect[0] + rect[2] / 2, rect[1] + rect[3] / 2, rect)


def _place_trigger(draft: Draft, written: Value, positions: _Indexer, tag: Tag) -> None:
    name = written.only("name", "frame", "marker")["name"].text()
    marker = written["marker"].text() if written["marker"] else None
    if marker is not None and marker not in draft.marker_names:
        known = ", ".join(draft.marker_names) or "none"
        raise written["marker"].error(
            f"is {marker!r}, but the sheet's markers are: {known}.{did_you_mean(marker, draft.marker_names)}"
        )
    if not written["frame"]:
        raise written.error("needs a frame: the index in the clip at which it fires")
    for position in positions.read(written["frame"]):
        tag.triggers.setdefault(position, []).append(Trigger(name, marker))
