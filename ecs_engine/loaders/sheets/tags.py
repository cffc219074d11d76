"""Aseprite's tags as clips: which frames of an export they mean, and how tags inside tags play."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_DEPTH, MAX_ENTRIES, MAX_FRAMES, check_count
from ecs_engine.loaders.sheets.draft import Draft, Tag

_log = logging.getLogger("ecs_engine.assets")

_DEFAULT_NAME = re.compile(r"(.*?)(?: ([0-9]{1,9}))?\.(?:aseprite|ase|png|gif)", re.IGNORECASE)
"""Aseprite names frames "{title} ({layer}) #{tag} {frame}.{extension}", with the parts that apply."""

Timeline = dict[int, int]
"""The sheet's index of each frame of one sprite, by its number in Aseprite."""


class Span(NamedTuple):
    """A tag as Aseprite stores it."""

    name: str
    first: int
    last: int
    direction: str
    repeat: int


def add_tags(draft: Draft, spans: Sequence[Span], timeline: Timeline | None = None) -> None:
    """Add a clip for each tag of one sprite. By default, the sheet's frames are the sprite's."""
    present = range(len(draft.frames)) if timeline is None else sorted(timeline)
    for span, played in zip(spans, _forward_passes(draft.label, spans), strict=True):
        if numbers := present[bisect_left(present, span.first) : bisect_right(present, span.last)]:
            step_of = {number: step for step, number in enumerate(numbers)}
            steps = [step_of[number] for number in played if number in step_of]
            frames = numbers if timeline is None else [timeline[number] for number in numbers]
            draft.add_tag(span.name, Tag(frames, span.direction, span.repeat, steps))


def add_exported_tags(draft: Draft, spans: Sequence[Span]) -> None:
    """Add the tags of a JSON export, whose `from` and `to` count in the sprite and not in the export.

    Ignore Empty, Split Tags and several sprites in a sheet make the two differ. Only the frames' names tell.
    """
    runs = _runs(draft)
    by_tag = _runs_by_tag(runs, spans)
    if all(0 in run for run in by_tag):
        for span, run in zip(spans, by_tag, strict=True):
            add_tags(draft, [span], {span.first + number: index for number, index in run.items()})
    elif _numbers_are_indices(spans, runs, len(draft.frames)):
        _add_by_index(draft, spans)
    else:
        _add_by_sprite(draft, spans, runs)


def _numbers_are_indices(spans: Sequence[Span], runs: dict[str, Timeline], count: int) -> bool:
    """Say whether the tags' numbers are the sheet's indices, as they are unless the names say otherwise."""
    first, last = min(span.first for span in spans), max(span.last for span in spans)
    shifts = {number - index for run in runs.values() for number, index in run.items()}
    if not runs or shifts == {0} or last > max(map(max, runs.values())):
        return True
    # Names may count from 1, and some versions of Aseprite renumber the tags themselves.
    return first == 0 and (last == count - 1 or (shifts == {1} and last < count))


def _add_by_sprite(draft: Draft, spans: Sequence[Span], runs: dict[str, Timeline]) -> None:
    # With Split Layers, a tag shows the first layer.
    sprites = {title.partition(" (")[0]: run for title, run in reversed(runs.items())}
    timelines = sorted(sprites.values(), key=lambda run: min(run.values()))
    if len(timelines) == 1:
        draft.frame_numbers = [n for _, n in sorted((i, n) for run in runs.values() for n, i in run.items())]
    groups = _by_sprite(spans) if len(timelines) > 1 else [list(spans)]
    if len(groups) != len(timelines):
        _log.warning(
            "%s: meta.frameTags does not say which of the %d sprites each tag belongs to, so their frames "
            "count from the start of the sheet. Export each sprite by itself.",
            draft.label,
            len(timelines),
        )
        _add_by_index(draft, spans)
        return
    for group, timeline in zip(groups, timelines, strict=True):
        add_tags(draft, group, timeline)


def _add_by_index(draft: Draft, spans: Sequence[Span]) -> None:
    count = len(draft.frames)
    for index, (name, first, last, _, _) in enumerate(spans):
        if last >= count:
            raise AssetError(
                f"{draft.label}: meta.frameTags[{index}] ({name!r}) runs from frame {first} to {last}, but "
                f'the file has frames 0 to {count - 1}. Export all frames, with "Ignore Empty" off.'
            )
    add_tags(draft, spans)


def _runs(draft: Draft) -> dict[str, Timeline]:
    """Group the frames by their names less the number, if all are named as Aseprite does by default."""
    runs: dict[str, Timeline] = {}
    for index, frame in enumerate(draft.frames):
        parts = _DEFAULT_NAME.fullmatch(frame.name)
        if not parts or runs.setdefault(parts[1], {}).setdefault(int(parts[2] or 0), index) != index:
            return {}
    return runs


def _runs_by_tag(runs: dict[str, Timeline], spans: Sequence[Span]) -> list[Timeline]:
    """Return the frames that Split Tags wrote for each tag, which it numbers from 0."""
    named = {title.partition(" #")[2]: run for title, run in reversed(runs.items()) if " #" in title}
    distinct = len({span.name for span in spans}) == len(spans)
    return [named.get(span.name, {}) if distinct else {} for span in spans]


def _by_sprite(spans: Sequence[Span]) -> list[list[Span]]:
    """Split the tags where they start over: each sprite lists its own from left to right, longest first."""
    groups: list[list[Span]] = []
    for span in spans:
        if not groups or (span.first, -span.last) <= (groups[-1][-1].first, -groups[-1][-1].last):
            groups.append([])
        groups[-1].append(span)
    return groups


def _forward_passes(label: str, spans: Sequence[Span]) -> list[list[int]]:
    """Return the frame numbers that each tag plays, from first to last, or none if they are too many."""
    player, passes = _Player(label, spans), []
    try:
        for span in spans:
            backwards = span.direction.endswith("reverse")
            passes.append(player.one_pass(span, backwards)[:: -1 if backwards else 1])
    except AssetError as error:
        _log.warning("Ignoring the directions and repeats of tags inside tags: %s", error)
        return [[] for _ in spans]
    return passes


class _Player:
    """Plays the tags that lie inside a tag, each with its own direction and repeats."""

    def __init__(self, label: str, spans: Sequence[Span]) -> None:
        self._label, self._work = label, 0
        self._starting: dict[int, list[Span]] = {}
        for span in sorted(spans, key=lambda span: -span.last):
            if span.direction != "forward" or span.repeat > 1:
                self._starting.setdefault(span.first, []).append(span)

    def one_pass(self, span: Span, backwards: bool, depth: int = 0) -> list[int]:
        """Return the frame numbers from one end of a tag to the other."""
        check_count(self._label, depth, "tags inside one another", MAX_DEPTH)
        parts, number = [], span.first
        while number <= span.last:
            starting, end = self._starting.get(number, []), span.last - (number == span.first)
            self._spend(len(starting) + 1)
            inner = next((each for each in starting if each.last <= end), None)
            parts.append(self._all_passes(inner, backwards, depth + 1) if inner else [number])
            number = inner.last + 1 if inner else number + 1
        check_count(f"{self._label}: tag {span.name!r}", sum(map(len, parts)), "frames", MAX_FRAMES)
        return [number for part in (reversed(parts) if backwards else parts) for number in part]

    def _all_passes(self, span: Span, backwards: bool, depth: int) -> list[int]:
        """A tag that repeats for ever plays once here, and there and back if it is a ping-pong."""
        backwards ^= span.direction.endswith("reverse")
        turns = span.direction.startswith("pingpong") and span.last > span.first
        out = self.one_pass(span, backwards, depth)
        later = (out[1:], self.one_pass(span, not backwards, depth)[1:]) if turns else (out, out)
        passes = span.repeat or 1 + turns
        self._spend(passes * len(out))
        return out + [number for count in range(1, passes) for number in later[count % 2]]

    def _spend(self, frames: int) -> None:
        self._work += frames
        check_count(self._label, self._work, "or more frames in its clips", MAX_ENTRIES)
