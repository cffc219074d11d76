"""libGDX texture atlases, in the syntax before and since version 1.9.13. Spine writes the same."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.images import unpremultiplied
from ecs_engine.loaders.limits import MAX_FRAMES, check_count
from ecs_engine.loaders.sheet import Frame, Pixels, Rect
from ecs_engine.loaders.sheets.draft import Draft
from ecs_engine.loaders.sheets.frames import fitted_borders, shifted, trimmed_frame, within
from ecs_engine.loaders.sheets.numbered import PICTURE_EXTENSION, Place, add_numbered_clips, place_of
from ecs_engine.loaders.sheets.values import Value

_KEYS = {"xy", "size", "bounds", "offset", "orig", "offsets", "rotate", "index", "split", "pma"}
_DEGREES = {"false": 0, "0": 0, "true": 90, "90": 90, "180": 180, "270": 270}
"""Counter-clockwise."""


class _Block(NamedTuple):
    """A page or a region: a line with its name, and the `key: value` lines after it."""

    heading: Value
    fields: dict[str, Value]

    def numbers(self, key: str, *parts: str) -> list[int]:
        """Return the whole numbers of a field, or none if it was left out."""
        if key not in self.fields:
            return []
        field = self.fields[key]
        return [each.whole() for each in replace(field, raw=field.text().split(",", 4)).exactly(*parts)]

    def word(self, key: str) -> Value:
        return self.fields.get(key, replace(self.heading, raw="false"))


def read_libgdx(path: Path, files: Files) -> Draft:
    """Read an .atlas file and its pages."""
    draft = Draft(files.label(path))
    places: list[Place | None] = []
    for page, *regions in _pages(files.read_text(path), draft.label):
        image = files.locate(page.heading.text(), path)
        frames = [(_read_frame(region), region.heading) for region in regions]
        draft.add_page(image, files, frames)
        if page.word("pma").flag():
            draft.pages[-1] = unpremultiplied(draft.pages[-1])
        turned = {
            frame.rect: region.heading
            for (frame, _), region in zip(frames, regions, strict=True)
            if _degrees(region) in (90, 180)
        }
        if turned:
            draft.pages[-1] = _with_half_turns(draft.pages[-1], turned)
        places += map(_place_of, regions)
    if not draft.frames:
        raise AssetError(f"{draft.label} has no regions, so it is cut off or is not a libGDX atlas")
    add_numbered_clips(draft, places)
    return draft


def _pages(text: str, file: str) -> Iterator[list[_Block]]:
    """Yield each page followed by its regions. A blank line ends a page."""
    blocks: list[_Block] = []
    pages = regions = 0
    for number, found in enumerate(re.finditer("^.*", text, re.MULTILINE), 1):
        line = found[0].strip()
        key, colon, value = (part.strip().lower() for part in line.partition(":"))
        if not line:
            if blocks:
                yield blocks
            blocks = []
        elif not colon or (not blocks and PICTURE_EXTENSION.search(line)):  # C:\art\page.png is no field.
            pages, regions = pages + (not blocks), regions + bool(blocks)
            check_count(file, max(pages, regions), "or more frames or pages", MAX_FRAMES)
            blocks.append(_Block(Value(line, file, f"line {number}: {line[:80]!r}"), {}))
        elif blocks and key in _KEYS:
            blocks[-1].fields[key] = Value(value, file, f"line {number}: {key}")
        elif not blocks and pages:
            raise AssetError(f"{file}: line {number} follows a blank line, so it must name a page's picture")
    if blocks:
        yield blocks


def _read_frame(region: _Block) -> Frame:
    bounds = region.numbers("bounds", "x", "y", "width", "height") or (
        region.numbers("xy", "x", "y") + region.numbers("size", "width", "height")
    )
    if len(bounds) < 4 or min(bounds) < 0:
        raise region.heading.error("needs bounds, or xy and size, of 0 or more")
    left, top, width, height = bounds
    x, y, whole_width, whole_height = region.numbers("offsets", "x", "y", "width", "height") or (
        (region.numbers("offset", "x", "y") or [0, 0]) + (region.numbers("orig", "width", "height") or [0, 0])
    )
    if not (whole_width or whole_height):
        whole_width, whole_height = width, height
    # The offset counts from the bottom left, and the size is that of the upright picture.
    trim = Rect(x, whole_height - height - y, whole_width, whole_height)
    rotated = _degrees(region) in (90, 270)
    rect = Rect(left, top, height, width) if rotated else Rect(left, top, width, height)
    name, index = region.heading.text(), _index(region)
    frame = trimmed_frame(region.heading, name if index < 0 else f"{name}_{index}", rect, rotated, trim)
    if split := region.numbers("split", "left", "right", "top", "bottom"):
        centre = Rect(split[0], split[2], width - split[0] - split[1], height - split[2] - split[3])
        frame = replace(frame, borders=fitted_borders(shifted(centre, *frame.offset), frame.size))
    return frame


def _degrees(region: _Block) -> int:
    return _DEGREES[region.word("rotate").choice(_DEGREES)]


def _index(region: _Block) -> int:
    return region.fields["index"].whole() if "index" in region.fields else -1


def _place_of(region: _Block) -> Place | None:
    name, index = region.heading.text(), _index(region)
    return place_of(name) if index < 0 else (name, index)


def _with_half_turns(page: Pixels, regions: dict[Rect, Value]) -> Pixels:
    """Return a page with some regions turned about, since a Frame is turned clockwise or not at all."""
    turned, taken = page.copy(), np.zeros((*page.shape[:2], 1), np.uint8)
    for rect, heading in regions.items():
        if within(taken, rect).any():
            raise heading.error("is rotated and overlaps another region. Pack rectangles, not polygons.")
        within(taken, rect)[:] = 1
        within(turned, rect)[:] = within(page, rect)[::-1, ::-1]
    return turned
