"""Breaks text into lines and places its clusters."""

import unicodedata
from itertools import accumulate
from typing import NamedTuple

from ecs_engine.graphics.fonts.clusters import clusters_of, left_to_right, reads_right_to_left
from ecs_engine.graphics.fonts.face import Face

_NEVER_FIRST = (
    "、。」』】〉》ー々\N{FULLWIDTH COMMA}\N{FULLWIDTH EXCLAMATION MARK}\N{FULLWIDTH QUESTION MARK},.!?:;)"
)
"""Marks that stay on the line of what they follow, in scripts that break anywhere."""


class Line(NamedTuple):
    clusters: list[str]
    pens: list[int]
    """Where each cluster starts, from the left of the line."""
    width: int
    paragraph: int = 0
    """Which of the text's own lines this is, or is wrapped from."""
    left: int = 0
    top: int = 0


class TextBlock(NamedTuple):
    """Lines placed from the block's top left, with y down."""

    lines: list[Line]
    width: int
    height: int


def paragraphs_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def lay_out(face: Face, text: str, *, wrap: float = 0, align: float = 0, spacing: float = 1) -> TextBlock:
    """With `wrap`, no line is wider than that unless it holds a single cluster. `align` is from 0 to 1."""
    lines = [
        _line(face, clusters, index)
        for index, paragraph in enumerate(paragraphs_of(text))
        for clusters in _lines_of(face, paragraph, wrap)
    ]
    width, pitch = max(line.width for line in lines), round(face.line_height * spacing)
    placed = [
        Line(*line[:4], int((width - line.width) * align), number * pitch)
        for number, line in enumerate(lines)
    ]
    return TextBlock(placed, width, placed[-1].top + face.line_height)


def _lines_of(face: Face, paragraph: str, wrap: float) -> list[list[str]]:
    clusters = clusters_of(paragraph)
    pieces = _wrapped(face, clusters, wrap) if wrap else [clusters]
    if paragraph.isascii():
        return pieces
    right_to_left = reads_right_to_left(clusters)
    return [left_to_right(piece, right_to_left) for piece in pieces]


def _line(face: Face, clusters: list[str], paragraph: int = 0) -> Line:
    if not clusters:
        return Line([], [], 0, paragraph)
    pens = list(accumulate(map(face.step, clusters, clusters[1:]), initial=0))
    return Line(clusters, pens, pens[-1] + face.width(clusters[-1]), paragraph)


def _wrapped(face: Face, clusters: list[str], wrap: float) -> list[list[str]]:
    pens = _line(face, clusters).pens
    pieces = []
    start = last_break = 0
    for place, cluster in enumerate(clusters):
        if cluster == " ":
            continue
        if place > start and _may_break_before(clusters, place):
            last_break = place
        while place > start and pens[place] + face.width(cluster) - pens[start] > wrap:
            end = last_break if last_break > start else place
            pieces.append(_without_last_spaces(clusters[start:end]))
            start = end
    return [*pieces, _without_last_spaces(clusters[start:])]


def _may_break_before(clusters: list[str], place: int) -> bool:
    before, after = clusters[place - 1 : place + 1]
    is_hyphen = before == "-" and place > 1 and clusters[place - 2].isalpha()
    if is_hyphen or before in (" ", "\N{EM DASH}"):
        return True
    wide = any(unicodedata.east_asian_width(cluster[0]) in "WF" for cluster in (before, after))
    return wide and after not in _NEVER_FIRST


def _without_last_spaces(clusters: list[str]) -> list[str]:
    while clusters and clusters[-1] == " ":
        clusters.pop()
    return clusters
