"""The .sheet.toml file: where its frames come from, and their pivot, borders and colour key."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

from ecs_engine.components.sprite import Pivot
from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.images import with_color_key
from ecs_engine.loaders.limits import MAX_FRAMES, check_count
from ecs_engine.loaders.sheet import Borders, Pixels, Rect
from ecs_engine.loaders.sheets.clips import add_clips_and_markers, frames_of
from ecs_engine.loaders.sheets.draft import Draft
from ecs_engine.loaders.sheets.exports import read_export, read_page
from ecs_engine.loaders.sheets.frames import check_inside, plain_frame
from ecs_engine.loaders.sheets.numbered import is_pattern
from ecs_engine.loaders.sheets.slices import cut_slices
from ecs_engine.loaders.sheets.values import Value, with_slashes_in_paths

_VERSION = 1
_CUTTING_KEYS = ("grid", "margin", "spacing", "rects")
_KEYS = ("version", *_CUTTING_KEYS, "pivot", "borders", "color_key", "markers", "clips")
_PIVOTS = {pivot.name.lower(): pivot.value for pivot in Pivot}


def read_description(path: Path, files: Files) -> Draft:
    """Read a .sheet.toml and the image or the other sheet that it names."""
    table = _parse(path, files)
    _check_version(table["version"])
    table.only("image", "source", "slices", *_KEYS).at_most_one("image", "source")
    reference = table["image"] or table["source"]
    if not reference:
        raise AssetError(
            f'{table.file} names no picture. Add image = "hero.png" or source = "hero.aseprite".'
        )
    art = path.parent / reference.text().replace("\\", "/")
    if "*" not in reference.text() or not is_pattern(art):
        art = files.locate(reference.text(), path)
    if art.suffix.lower() == ".toml":
        raise reference.unexpected("an image, an Aseprite file or an atlas")
    cutting = [table[key] for key in _CUTTING_KEYS if table[key]]
    # A GIF that is cut up is its first picture.
    draft = None if cutting and art.suffix.lower() == ".gif" else read_export(art, files)
    if table["slices"] and table["slices"].flag():
        draft = cut_slices(draft, files.label(art), table["slices"])
    if draft is None:
        return _cut_and_describe(read_page(art, files), files.label(art), table)
    if cutting:
        raise cutting[0].error(
            f"cuts up a plain image, but {files.label(art)} has its own frames. Remove it."
        )
    draft.label = table.file
    return _describe(draft, table, f"{files.label(art)} has {len(draft.frames)} frames")


def describe_pixels(page: Pixels, table: Value) -> Draft:
    """Apply the keys of a .sheet.toml to a picture that is already in memory."""
    _check_version(table.only(*_KEYS)["version"])
    return _cut_and_describe(page, "the image", table)


def _parse(path: Path, files: Files) -> Value:
    text = with_slashes_in_paths(files.read_text(path))
    try:
        return Value(tomllib.loads(text), files.label(path))
    except tomllib.TOMLDecodeError as error:
        cause = "the file is cut off" if "end of document" in str(error) else "not valid TOML"
        raise AssetError(f"{files.label(path)}: {cause}: {error}") from error
    except (ValueError, RecursionError) as error:
        raise AssetError(f"{files.label(path)}: a value is too long or too deeply nested") from error


def _check_version(version: Value) -> None:
    if version and version.whole(1) > _VERSION:
        raise version.error(
            f"is {version.raw}, but this engine reads version {_VERSION}. Upgrade the engine."
        )


def _cut_and_describe(page: Pixels, image: str, table: Value) -> Draft:
    table.at_most_one("grid", "rects")
    if table["grid"]:
        rects = _cut_grid(page, image, table)
        frame_summary = f"{image} has {len(rects)} cells of {rects[0].width}x{rects[0].height}"
    elif gap := table["margin"] or table["spacing"]:
        raise gap.error("needs a grid. Add grid = [width, height].")
    elif table["rects"]:
        rects = _read_rects(page, image, table["rects"])
        frame_summary = f"there are {len(rects)} rects"
    else:
        rects = [Rect(0, 0, page.shape[1], page.shape[0])]
        frame_summary = f"without a grid {image} is one frame"
    return _describe(Draft(table.file, [page], map(plain_frame, rects)), table, frame_summary)


def _cut_grid(page: Pixels, image: str, table: Value) -> list[Rect]:
    width, height = _read_pair(table["grid"], least=1)
    margin_x, margin_y = _read_pair(table["margin"], least=0)
    spacing_x, spacing_y = _read_pair(table["spacing"], least=0)
    check_inside(Rect(margin_x, margin_y, width, height), page, image, table["grid"])
    lefts = range(margin_x, page.shape[1] - width + 1, width + spacing_x)
    tops = range(margin_y, page.shape[0] - height + 1, height + spacing_y)
    check_count(table.file, len(lefts) * len(tops), "frames", MAX_FRAMES)
    return [Rect(left, top, width, height) for top in tops for left in lefts]


def _read_pair(value: Value, least: int) -> tuple[int, int]:
    """Read [across, down], or one number for both."""
    if not value:
        return least, least
    across, down = value.exactly("width", "height") if value.is_list else (value, value)
    return across.whole(least), down.whole(least)


def _read_rects(page: Pixels, image: str, listed: Value) -> list[Rect]:
    rects = []
    check_count(listed.file, len(listed.elements()), "frames", MAX_FRAMES)
    for written in listed.elements():
        left, top, width, height = written.exactly("left", "top", "width", "height")
        rects.append(Rect(left.whole(), top.whole(), width.whole(1), height.whole(1)))
        check_inside(rects[-1], page, image, written)
    if not rects:
        raise listed.error("is empty, so the sheet has no frames")
    return rects


def _describe(draft: Draft, table: Value, frame_summary: str) -> Draft:
    if table["pivot"].is_list:
        x, y = (part.number() for part in table["pivot"].exactly("x", "y"))
        draft.frames = [replace(frame, pivot=(x, y)) for frame in draft.frames]
    elif table["pivot"]:
        x, y = _read_named_pivot(table["pivot"])
        draft.frames = [
            replace(frame, pivot=(x * frame.size[0], y * frame.size[1])) for frame in draft.frames
        ]
    if table["color_key"]:
        color = _read_color(table["color_key"])
        draft.pages = [with_color_key(page, color) for page in draft.pages]
    _add_borders(draft, table["borders"], frame_summary)
    add_clips_and_markers(draft, table, frame_summary)
    return draft


def _read_named_pivot(pivot: Value) -> tuple[float, float]:
    if not isinstance(pivot.raw, str):
        raise pivot.unexpected('a name such as "bottom_middle", or [x, y]')
    spelt = re.sub("center|centre", "middle", pivot.raw.strip().lower())
    if re.fullmatch("middle(.?middle)?", spelt):
        spelt = "center"
    return _PIVOTS[replace(pivot, raw=spelt).choice(_PIVOTS)]


def _read_color(color: Value) -> list[int]:
    if color.is_list:
        return [part.whole(0, 255) for part in color.exactly("red", "green", "blue")]
    if not (isinstance(color.raw, str) and re.fullmatch("#?[0-9a-fA-F]{6}", color.raw.strip())):
        raise color.unexpected('"#rrggbb" or [red, green, blue]')
    return list(bytes.fromhex(color.raw.strip().removeprefix("#")))


def _add_borders(draft: Draft, borders: Value, frame_summary: str) -> None:
    """Apply `borders`: one value for every frame, or a table of them by a frame's name or index."""
    given = dict.fromkeys(range(len(draft.frames)), borders) if borders and not borders.is_table else {}
    if borders.is_table:
        frames = frames_of(draft, frame_summary)
        given = {frames.key(key, written): written for key, written in borders.entries().items()}
    for index, written in given.items():
        sides = written.exactly(*Borders._fields) if written.is_list else [written] * 4
        rim, (width, height) = Borders(*(side.whole(0) for side in sides)), draft.frames[index].size
        if rim.left + rim.right > width or rim.top + rim.bottom > height:
            raise written.error(f"is {written.raw}, which is more than frame {index} has: {width}x{height}")
        draft.frames[index] = replace(draft.frames[index], borders=rim)
