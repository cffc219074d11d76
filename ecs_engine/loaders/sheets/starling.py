"""Starling and Sparrow XML atlases, as TexturePacker, ShoeBox and Adobe Animate write them."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import MAX_FRAMES
from ecs_engine.loaders.markup import parse_xml
from ecs_engine.loaders.sheet import Frame, Rect
from ecs_engine.loaders.sheets.draft import Draft, IsMap
from ecs_engine.loaders.sheets.frames import trimmed_frame
from ecs_engine.loaders.sheets.numbered import Place, add_numbered_clips, place_of
from ecs_engine.loaders.sheets.values import Value

_KEYS = "imagePath name x y width height frameX frameY frameWidth frameHeight pivotX pivotY rotated"
_SPELLINGS = {key.lower(): key for key in _KEYS.split()}

_NUMBERED_SYMBOL = re.compile(r"(.*[1-9]0?)([0-9]{4})")
"""Animate appends four digits to a symbol's name, which may itself end in a number: "Symbol 10003"."""


def read_starling(path: Path, files: Files) -> Draft:
    """Read a <TextureAtlas> of <SubTexture> elements."""
    draft = Draft(files.label(path))
    root = parse_xml(files.read_text(path), draft.label, MAX_FRAMES + 1)
    if root.tag == "map":
        raise IsMap(draft.label)
    elements = [element for element in root if element.tag.lower() == "subtexture"]
    if root.tag.lower() != "textureatlas" or not elements:
        raise AssetError(
            f"{draft.label} has no <SubTexture> in a <TextureAtlas>. Export it for Starling or Sparrow."
        )
    entries = [
        _attributes(element, draft.label, f"SubTexture[{element.get('name', index)!r}]")
        for index, element in enumerate(elements)
    ]
    image = _find_image(_attributes(root, draft.label, "TextureAtlas")["imagePath"], path, files)
    draft.add_page(image, files, [(_read_frame(each), each) for each in entries])
    places = [_place_of(frame.name) for frame in draft.frames]
    _add_pivots(draft, entries, places)
    add_numbered_clips(draft, places)
    return draft


def _attributes(element: Element, file: str, place: str) -> Value:
    return Value({_SPELLINGS.get(key.lower(), key): text for key, text in element.items()}, file, place)


def _find_image(reference: Value, atlas: Path, files: Files) -> Path:
    """Kenney's packs name a picture that has since been renamed after the XML file."""
    namesake = f"{atlas.stem}.png"
    try:
        return files.locate(reference.text() if reference else namesake, atlas)
    except AssetError:
        if found := files.find(atlas.parent / namesake):
            return found
        raise


def _read_frame(entry: Value) -> Frame:
    # Unlike the other formats, this one gives a turned frame's width and height as they lie in the page.
    rect = Rect(*(round(entry.need(key).number(0)) for key in ("x", "y", "width", "height")))
    x, y, width, height = (
        round(_number(entry[key])) for key in ("frameX", "frameY", "frameWidth", "frameHeight")
    )
    rotated = bool(entry["rotated"]) and entry["rotated"].flag()
    trim = Rect(-x, -y, width, height) if width > 0 and height > 0 else None
    return trimmed_frame(entry, entry["name"].text() if entry["name"] else "", rect, rotated, trim)


def _number(value: Value) -> float:
    return value.number() if value.raw else 0


def _place_of(name: str) -> Place | None:
    symbol = _NUMBERED_SYMBOL.fullmatch(name)
    return (symbol[1], int(symbol[2])) if symbol else place_of(name)


def _add_pivots(draft: Draft, entries: list[Value], places: list[Place | None]) -> None:
    """Give frames their own pivot, or else their clip's: Animate writes it on the first frame only."""
    written = [
        (_number(each["pivotX"]), _number(each["pivotY"])) if each["pivotX"] or each["pivotY"] else None
        for each in entries
    ]
    by_clip: dict[str, tuple[float, float]] = {}
    for place, pivot in zip(places, written, strict=True):
        if place and pivot:
            by_clip.setdefault(place[0], pivot)
    for index, (frame, entry, place) in enumerate(zip(draft.frames, entries, places, strict=True)):
        if pivot := written[index] or (by_clip.get(place[0]) if place else None):
            # A frame grows to the left and up to hold a picture that hangs over those edges.
            x, y = (max(round(_number(entry[key])), 0) for key in ("frameX", "frameY"))
            draft.frames[index] = replace(frame, pivot=(pivot[0] + x, pivot[1] + y))
