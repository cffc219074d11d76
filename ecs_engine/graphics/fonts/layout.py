"""Breaks text into lines and places its clusters."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ecs_engine.graphics.fonts.clusters import clusters_of, left_to_right, reads_right_to_left
from ecs_engine.graphics.fonts.face import Face

_NEVER_FIRST = (
    "、。」』】〉》ー々\N{FULLWIDTH COMMA}\N{FULLWIDTH EXCLAMATION MARK}\N{FULLWIDTH QUESTION MARK},.!?:;)"
)
"""Marks that stay on the line of what they follow, in scripts that break anywhere."""


class Run(NamedTuple):
    """A stretch of text in one face."""

    text: str
    face: Face
    above: int = 0
    below: int = 0
    """Pixels that it needs beyond the line's own height, as a tall icon does."""


class Line(NamedTuple):
    clusters: list[str]
    """From left to right."""
    pens: list[int]
    """Where each cluster starts, from the left of the line."""
    places: Sequence[int]
    """Where each cluster is among all those of the text, in reading order. A line break counts as one."""
    start: int
    """The place at which the line begins."""
    width: int
    paragraph: int
    """Which of the text's own lines this is, or is wrapped from."""
    left: int = 0
    top: int = 0


class TextBlock(NamedTuple):
    """Lines placed from the block's top left, with y down."""

    lines: list[Line]
    width: int
    height: int
    clusters: list[str]
    runs: list[int]
    """By place: each cluster or line break, and the index of its run."""


def paragraphs_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def lay_out(
    face: Face, text: str | Sequence[Run], *, wrap: float = 0, align: float = 0, spacing: float = 1
) -> TextBlock:
    """With `wrap`, no line is wider than that unless it holds a single cluster. `align` is from 0 to 1."""
    runs = [Run(text, face)] if isinstance(text, str) else text
    clusters: list[str] = []
    owners: list[int] = []
    faces: list[Face] = []
    breaks = []
    for index, run in enumerate(runs):
        for number, paragraph in enumerate(paragraphs_of(run.text)):
            if number:
                breaks.append(len(clusters))
                clusters.append("\n")
            clusters += clusters_of(paragraph)
        owners += [index] * (len(clusters) - len(owners))
        faces += [run.face] * (len(clusters) - len(faces))
    lines = [
        line
        for number, (before, end) in enumerate(pairwise([-1, *breaks, len(clusters)]))
        for line in _lines_of(clusters[before + 1 : end], faces[before + 1 : end], before + 1, number, wrap)
    ]
    width, pitch = max(line.width for line in lines), round(face.line_height * spacing)
    tall, placed, top = [run for run in runs if run.above or run.below], [], 0
    for line in lines:
        above, below = _room_around([runs[owners[place]] for place in line.places]) if tall else (0, 0)
        placed.append(Line(*line[:6], int((width - line.width) * align), top + above))
        top += above + pitch + below
    return TextBlock(placed, width, top - pitch + face.line_height, clusters, owners)


def _room_around(runs: list[Run]) -> tuple[int, int]:
    return max((run.above for run in runs), default=0), max((run.below for run in runs), default=0)


def _lines_of(
    clusters: list[str], faces: list[Face], first: int, paragraph: int, wrap: float
) -> Iterator[Line]:
    right_to_left = None if "".join(clusters).isascii() else reads_right_to_left(clusters)
    for start, end in _wrapped(clusters, faces, wrap) if wrap else [(0, len(clusters))]:
        seen, own = clusters[start:end], faces[start:end]
        places: Sequence[int] = range(first + start, first + end)
        if right_to_left is not None:
            order = left_to_right(seen, right_to_left)
            seen, own = [cluster for _, cluster in order], [own[index] for index, _ in order]
            places = [places[index] for index, _ in order]
        pens = _pens(seen, own)
        yield Line(
            seen, pens, places, first + start, pens[-1] + own[-1].width(seen[-1]) if seen else 0, paragraph
        )


def _pens(clusters: list[str], faces: list[Face]) -> list[int]:
    steps = [faces[place].step(clusters[place], clusters[place + 1]) for place in range(len(clusters) - 1)]
    return list(accumulate(steps, initial=0)) if clusters else []


def _wrapped(clusters: list[str], faces: list[Face], wrap: float) -> Iterator[tuple[int, int]]:
    """Where each line starts and ends."""
    pens = _pens(clusters, faces)
    start = last_break = 0
    for place, cluster in enumerate(clusters):
        if cluster == " ":
            continue
        if place > start and _may_break_before(clusters, place):
            last_break = place
        while place > start and pens[place] + faces[place].width(cluster) - pens[start] > wrap:
            end = last_break if last_break > start else place
            yield _without_last_spaces(clusters, start, end)
            start = end
    yield _without_last_spaces(clusters, start, len(clusters))


def _may_break_before(clusters: list[str], place: int) -> bool:
    before, after = clusters[place - 1 : place + 1]
    is_hyphen = before == "-" and place > 1 and clusters[place - 2].isalpha()
    if is_hyphen or before in (" ", "\N{EM DASH}"):
        return True
    wide = any(unicodedata.east_asian_width(cluster[0]) in "WF" for cluster in (before, after))
    return wide and after not in _NEVER_FIRST


def _without_last_spaces(clusters: list[str], start: int, end: int) -> tuple[int, int]:
    while end > start and clusters[end - 1] == " ":
        end -= 1
    return start, end
