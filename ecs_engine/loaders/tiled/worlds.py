"""Reads a .world file: its listed maps, and those that its patterns find."""

import re
from collections.abc import Iterator
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import check_count
from ecs_engine.loaders.map_layout import MAX_LEVELS, MapLayout, PlacedMap
from ecs_engine.loaders.map_source import Load, MapSource
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.maps import load_tilemap

MAX_PATTERNS = 64
MAX_CHOICES = 6
"""Repeats and alternatives in one pattern. With more, or with a repeated group, a match can take for ever."""


def load_world(name: str, path: Path, files: Files) -> MapLayout:
    """Read where a world's maps lie. A map itself is read only if the world does not give its size."""
    source = MapSource(path, Load(files))
    raw = schema.parse(files.read_json(path), schema.World, source.label)
    if raw.type != "world":
        raise AssetError(f"{source.label} is not a Tiled world: it holds a {raw.type!r:.40}")
    check_count(source.label, len(raw.patterns), "patterns", MAX_PATTERNS)
    entries = raw.maps
    for number, pattern in enumerate(raw.patterns, 1):
        entries = [*entries, *_matches(pattern, source, f"{source.label}: pattern {number}")]
    check_count(source.label, len(entries), "maps", MAX_LEVELS)
    levels = []
    for number, entry in enumerate(entries, 1):
        found = source.follow(entry.file_name, f"{source.label}: map {number}")
        map_name, size = found.asset_name(found.path.name), (float(entry.width), float(entry.height))
        width, height = size if all(size) else load_tilemap(map_name, found.path, files).grid.size
        levels.append(PlacedMap(map_name, (entry.x, -entry.y - height, entry.x + width, -entry.y)))
    return MapLayout(name, tuple(levels))


def _matches(raw: schema.WorldPattern, source: MapSource, where: str) -> Iterator[schema.WorldMap]:
    pattern = _compiled(raw.regexp, where)
    width, height = raw.map_width or abs(raw.multiplier_x), raw.map_height or abs(raw.multiplier_y)
    if not raw.multiplier_x or not raw.multiplier_y:
        raise AssetError(f"{where}: a multiplier is 0, which would put its maps on top of each other")
    # As in Tiled, hidden files are left out.
    for name in source.load.files.names_in(
        source.path.parent, lambda name: not name.startswith(".") and pattern.search(name)
    ):
        match = pattern.search(name)
        if not match or not all(re.fullmatch(r"[-+]?[0-9]{1,9}", part or "") for part in match.groups()):
            raise AssetError(f"{where}: its groups must capture two whole numbers, but do not in {name!r}")
        x, y = (
            int(match[1]) * raw.multiplier_x + raw.offset_x,
            int(match[2]) * raw.multiplier_y + raw.offset_y,
        )
        yield schema.WorldMap(name, x, y, width, height)


def _compiled(text: str, where: str) -> re.Pattern[str]:
    syntax = re.sub(r"\\.|\[(?:\\.|[^]\\])+\]|(?<=\()\?", "x", text[:1000])
    if len(text) > 1000 or re.search(r"\)[*+{]", syntax) or len(re.findall(r"[*+?{|]", syntax)) > MAX_CHOICES:
        raise AssetError(
            f"{where}: its regexp repeats a group, or has over {MAX_CHOICES} repeats and alternatives. "
            "Simplify it."
        )
    try:
        pattern = re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise AssetError(f"{where}: its regexp is not valid ({error})") from None
    if pattern.groups != 2:
        raise AssetError(f"{where}: its regexp must have two groups, for x and y, but has {pattern.groups}")
    return pattern
