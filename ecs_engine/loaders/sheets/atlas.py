"""JSON atlases. Aseprite's export is TexturePacker's format with durations, tags and slices added."""

import re
from collections import deque
from pathlib import Path, PurePosixPath

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files, parse_json
from ecs_engine.loaders.limits import MAX_FRAMES, MAX_REPEAT, check_count, check_image_size
from ecs_engine.loaders.sheet import DEFAULT_DURATION, Borders, Frame, Pixels, Rect
from ecs_engine.loaders.sheets.draft import DIRECTIONS, Draft, IsMap, Namer, SliceKey, Tag
from ecs_engine.loaders.sheets.frames import fitted_borders
from ecs_engine.loaders.sheets.tags import Span, add_exported_tags
from ecs_engine.loaders.sheets.values import Value, with_slashes_in_paths

_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,9})([^0-9]*)$")


def read_atlas(path: Path, files: Files) -> Draft:
    """Read a hash, an array, or a multi-atlas with a list of `textures`."""
    atlas = _parse(path, files)
    draft = Draft(atlas.file)
    _add_pages(draft, atlas, path, files)
    if not draft.frames:
        raise AssetError(f"{atlas.file} has no frames")
    _add_aseprite_meta(draft, atlas["meta"])
    _add_related_packs(draft, atlas, path, files)
    indices = _frame_indices(draft)
    for name, animation in atlas["animations"].entries().items():
        if frames := [frame.frame_named(indices) for frame in animation.elements()]:
            draft.add_tag(name, Tag(frames))
    return draft


def _parse(path: Path, files: Files) -> Value:
    text, label = with_slashes_in_paths(files.read_text(path)), files.label(path)
    atlas = Value(parse_json(text, label, _keep_repeated_keys), label)
    if atlas.is_table and atlas["tilesets"] and atlas["layers"]:
        raise IsMap(label)
    if not (atlas.is_table and (atlas["frames"] or atlas["textures"])):
        raise AssetError(f'{atlas.file} has no "frames", so it is not an Aseprite or TexturePacker export')
    if atlas["images"] and not atlas["meta"]:
        raise AssetError(f'{atlas.file} is an EaselJS sheet. Export it as "JSON (Hash)" or "JSON (Array)".')
    return atlas


def _keep_repeated_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Number repeated keys, which Aseprite writes if its name pattern has no frame number."""
    namer = Namer()
    return {namer.unique(key): value for key, value in pairs}


def _add_pages(draft: Draft, atlas: Value, path: Path, files: Files) -> None:
    textures = [(texture["image"], texture["frames"]) for texture in atlas["textures"].elements()]
    for image, listed in textures or [(atlas["meta"]["image"], atlas["frames"])]:
        entries = _named_entries(listed)
        check_count(draft.label, len(draft.frames) + len(entries), "frames", MAX_FRAMES)
        image_path = files.locate(_image_reference(image, path), path)
        frames = [(_read_frame(name, entry), entry) for name, entry in entries]
        draft.add_page(image_path, files, [(frame, entry["frame"]) for frame, entry in frames])
        _check_apart({frame.rect: entry for frame, entry in frames if entry["vertices"]}, draft.pages[-1])


def _image_reference(image: Value, atlas: Path) -> str:
    """Return the image's path. Aseprite may leave it out, and Free Texture Packer its extension."""
    if not image:
        return f"{atlas.stem}.png"
    return image.text() if PurePosixPath(image.text()).suffix else f"{image.text()}.png"


def _check_apart(polygons: dict[Rect, Value], page: Pixels) -> None:
    """Refuse frames packed as interlocking polygons: drawn as rectangles, they would show each other."""
    taken = np.zeros(page.shape[:2], np.bool_)
    for (left, top, width, height), entry in polygons.items():
        area = taken[top : top + height, left : left + width]
        if area.any():
            raise entry.error(
                "is a polygon whose rectangle overlaps another frame's. Pack with the MaxRects algorithm."
            )
        area[:] = True


def _named_entries(listed: Value) -> list[tuple[str, Value]]:
    if listed.is_table:
        return _in_frame_order(list(listed.entries().items()))
    return [(str(entry["filename"].raw) if entry["filename"] else "", entry) for entry in listed.elements()]


def _in_frame_order(entries: list[tuple[str, Value]]) -> list[tuple[str, Value]]:
    """Undo a tool's sorting of an Aseprite hash, which puts "hero 10" before "hero 2" and so breaks tags."""
    parts = [_LAST_NUMBER.split(name) for name, _ in entries]
    if not all(len(part) > 1 and entry["duration"] for part, (_, entry) in zip(parts, entries, strict=True)):
        return entries
    if len({(before, after) for before, _, after, _ in parts}) > 1:
        return entries
    return sorted(entries, key=lambda entry: int(_LAST_NUMBER.split(entry[0])[1]))


def _read_frame(name: str, entry: Value) -> Frame:
    packed = _read_rect(entry.need("frame"))
    kept = _read_trim(entry["spriteSourceSize"], packed, _is_grid_cell(entry))
    left, top, width, height = _without_padding(packed, kept)
    # Scaling an atlas rounds each number apart, which can leave the source a pixel too small.
    size = kept.left + width, kept.top + height
    if source := entry["sourceSize"]:
        size = max(size[0], round(source["w"].number(0))), max(size[1], round(source["h"].number(0)))
    check_image_size(f"{entry.file}: {entry.place}", *size)
    rotated = bool(entry["rotated"]) and entry["rotated"].flag()
    milliseconds = entry["duration"].number(0) if entry["duration"] else 0
    return Frame(
        name=name,
        page=0,
        # The file gives the upright width and height, even for a frame that is stored on its side.
        rect=Rect(left, top, height, width) if rotated else Rect(left, top, width, height),
        rotated=rotated,
        offset=(kept.left, kept.top),
        size=size,
        pivot=_read_pivot(entry["pivot"] or entry["anchor"], size),
        duration=max(milliseconds, 1) / 1000 if milliseconds else DEFAULT_DURATION,
        borders=_read_borders(entry, size),
    )


def _is_grid_cell(entry: Value) -> bool:
    """Aseprite's Split Grid gives a cell's place on the canvas where other frames have their trimming."""
    kept, source = entry["spriteSourceSize"], entry["sourceSize"]
    return bool(entry["duration"] and source) and all(kept[key].raw == source[key].raw for key in "wh")


def _read_borders(entry: Value, size: tuple[int, int]) -> Borders | None:
    """Read TexturePacker's nine-patch, which is its centre for Phaser and its borders for PixiJS."""
    centre, rim = entry["scale9Borders"], entry["borders"]
    if centre.is_table and all(centre[key] for key in "xywh"):
        return fitted_borders(Rect(*(round(centre[key].number()) for key in "xywh")), size)
    if rim.is_table and all(rim[side] for side in Borders._fields):
        left, top, right, bottom = (round(rim[side].number()) for side in Borders._fields)
        return fitted_borders(Rect(left, top, size[0] - left - right, size[1] - top - bottom), size)
    return None


def _read_rect(value: Value) -> Rect:
    return Rect(value["x"].whole(), value["y"].whole(), value["w"].whole(0), value["h"].whole(0))


def _read_trim(value: Value, packed: Rect, is_grid_cell: bool) -> Rect:
    """Return the part of the source that was kept. Scaled and vector art may put it between pixels."""
    if not value:
        return packed._replace(left=0, top=0)
    left, top = (0, 0) if is_grid_cell else (round(value["x"].number()), round(value["y"].number()))
    if min(left, top) < 0:
        raise value.error(f"starts at ({left}, {top}), outside its own frame")
    width = round(value["w"].number(0)) if value["w"] else packed.width
    height = round(value["h"].number(0)) if value["h"] else packed.height
    return Rect(left, top, width, height)


def _without_padding(packed: Rect, kept: Rect) -> Rect:
    """Take off Aseprite's "inner padding", which it counts in the frame but not in the source."""
    padding = (packed.width - kept.width) // 2
    if padding > 0 and (packed.width, packed.height) == (kept.width + 2 * padding, kept.height + 2 * padding):
        return Rect(packed.left + padding, packed.top + padding, kept.width, kept.height)
    return packed


def _read_pivot(fraction: Value, size: tuple[int, int]) -> tuple[float, float]:
    x, y = (fraction["x"].number(), fraction["y"].number()) if fraction else (0.5, 0.5)
    return x * size[0], y * size[1]


def _add_aseprite_meta(draft: Draft, meta: Value) -> None:
    add_exported_tags(draft, [_read_tag(tag) for tag in meta["frameTags"].elements()])
    for piece in meta["slices"].elements():
        draft.add_slice(piece["name"].text(), [_read_slice_key(key) for key in piece["keys"].elements()])
    indices = {number: index for index, number in reversed(list(enumerate(draft.frame_numbers)))}
    for layer in meta["layers"].elements():
        for cel in layer["cels"].elements():
            if cel["data"]:
                number = cel["frame"].whole(0)
                draft.add_cel_text(indices.get(number, -1) if indices else number, cel["data"].text())


def _read_tag(tag: Value) -> Span:
    first = tag["from"].whole(0)
    direction = tag["direction"].choice(DIRECTIONS) if tag["direction"] else "forward"
    repeat = tag["repeat"].whole(0, MAX_REPEAT) if tag["repeat"] else 0
    return Span(tag["name"].text(), first, tag["to"].whole(first), direction, repeat)


def _read_slice_key(key: Value) -> SliceKey:
    pivot = (key["pivot"]["x"].whole(), key["pivot"]["y"].whole()) if key["pivot"] else None
    centre = Rect(*(key["center"][part].whole() for part in "xywh")) if key["center"] else None
    return SliceKey(key["frame"].whole(0), _read_rect(key.need("bounds")), pivot, centre)


def _add_related_packs(draft: Draft, atlas: Value, path: Path, files: Files) -> None:
    """Append the other packs of a multipack, but only until every animation has its frames."""
    animations = atlas["animations"].entries().values()
    wanted = {frame.text() for animation in animations for frame in animation.elements()}
    waiting = deque(dict.fromkeys(pack.text() for pack in atlas["meta"]["related_multi_packs"].elements()))
    while waiting and not wanted <= _frame_indices(draft).keys():
        related = files.locate(waiting.popleft(), path)
        _add_pages(draft, _parse(related, files), related, files)


def _frame_indices(draft: Draft) -> dict[str, int]:
    """Return the first frame of each name, with and without the extension of its source image."""
    exact = {frame.name: index for index, frame in reversed(list(enumerate(draft.frames)))}
    return {name.removesuffix(PurePosixPath(name).suffix): index for name, index in exact.items()} | exact
