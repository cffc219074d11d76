"""A project's worlds, the names of its levels, and where they lie."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.loaders.files import Files, decode_text
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.limits import check_count
from ecs_engine.loaders.map_layout import MAX_LEVELS, MapLayout, PlacedMap
from ecs_engine.loaders.map_source import Load, MapSource


@dataclass
class _Parsed:
    data: bytes
    project: schema.Project


_parsed: WeakValueDictionary[Path, _Parsed] = WeakValueDictionary()
"""The projects whose layout is in use, so that a level that streams in need not parse its project."""


class Project:
    """An .ldtk file, whose levels have yet to be read."""

    def __init__(self, path: Path, files: Files) -> None:
        self.source = MapSource(path, Load(files))
        self.label = self.source.label
        data, parsed = files.read_bytes(path), _parsed.get(path)
        if parsed is None or parsed.data != data:
            raw = schema.parse(decode_text(data, self.label), schema.Project, self.label)
            parsed = _parsed[path] = _Parsed(data, raw)
        self.parsed, self.raw = parsed, parsed.project
        self.worlds: list[schema.World] = self.raw.worlds or [self.raw]
        self._levels = [(world, level) for world in self.worlds for level in world.levels]
        check_count(self.label, len(self._levels), "levels", MAX_LEVELS)
        self._uses = Counter(level.identifier for _, level in self._levels)
        self.names = {level.iid or level.uid: self.name_of(world, level) for world, level in self._levels}
        """The asset name of each level, by its iid or, in an old file, its uid."""

    def name_of(self, world: schema.World, level: schema.Level) -> str:
        """A level's asset name, which names its world only where it must."""
        in_world = f"{world.identifier}/" if self._uses[level.identifier] > 1 else ""
        return f"{self.label}#{in_world}{level.identifier}"

    def level(self, name: str) -> schema.Level:
        """The level "Name" or "World/Name", or with this iid. No name means the first."""
        for world, level in self._levels:
            if name in ("", level.identifier, f"{world.identifier}/{level.identifier}", level.iid):
                return level
        raise self._lacks("level", name, list(self._uses))

    def world(self, name: str) -> schema.World:
        """The world with this name. No name means the first."""
        for world in self.worlds:
            if name in ("", world.identifier):
                return world
        raise self._lacks("world", name, [world.identifier for world in self.raw.worlds])

    def _lacks(self, kind: str, name: str, known: list[str]) -> AssetError:
        listed = ", ".join(known[:12]) + (" and more" if len(known) > 12 else "") or "none"
        return AssetError(
            f"{self.label} has no {kind} {name!r}; it has: {listed}.{did_you_mean(name, known)}"
        )


def load_world(name: str, path: Path, world_name: str, files: Files) -> MapLayout:
    """Read where a world's levels lie. A linear layout puts them edge to edge, from the origin."""
    project = Project(path, files)
    world, levels, along = project.world(world_name), [], 0
    for level in world.levels:
        x, y = level.world_x, level.world_y
        if world.world_layout == "LinearHorizontal":
            x, y, along = along, 0, along + level.px_wid
        elif world.world_layout == "LinearVertical":
            x, y, along = 0, along, along + level.px_hei
        bounds = x, -y - level.px_hei, x + level.px_wid, -y
        levels.append(PlacedMap(project.name_of(world, level), bounds, level.world_depth))
    return MapLayout(name, tuple(levels), project.parsed)
