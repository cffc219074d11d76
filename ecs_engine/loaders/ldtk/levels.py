"""Reads one level as a map."""

from collections import defaultdict
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.ldtk.entities import EntityReader
from ecs_engine.loaders.ldtk.layers import read_tile_layer, scaled
from ecs_engine.loaders.ldtk.pictures import Pictures
from ecs_engine.loaders.ldtk.project import Project
from ecs_engine.loaders.ldtk.tilesets import Tilesets
from ecs_engine.loaders.map_source import read_color
from ecs_engine.loaders.tile_grid import TileGrid
from ecs_engine.loaders.tilemap import Layer, Tilemap

SMALLEST_SCALE = 0.01
"""The editor's own bound on a layer that shrinks with its parallax."""


def load_level(name: str, path: Path, level_name: str, files: Files) -> Tilemap:
    """Read a level with its tilesets and pictures. Any fault is an AssetError that says where."""
    project = Project(path, files)
    level, raw_layers, where = _with_layers(project, project.level(level_name))
    source, definitions = project.source, {each.uid: each for each in project.raw.defs.layers}
    tilesets = Tilesets(project.raw.defs, {raw.tileset_uid for raw in raw_layers}, source)
    pictures = Pictures(tilesets, source)
    entities = EntityReader(project, pictures)
    layers: list[Layer] = [background] if (background := pictures.background(level, where)) else []
    ids: set[int] = set()
    for raw in reversed(raw_layers):
        place, grid = f"{where}: layer {raw.name!r:.60}", _grid(level, raw.grid_size)
        definition = definitions.get(raw.layer_def_uid) or schema.LayerDefinition()
        # A layer's uid stays as layers come and go, so edited tiles stay with it.
        number = raw.layer_def_uid + 1
        if number <= 0 or number in ids:
            number = -1 - len(ids)
        ids.add(number)
        settings = Layer(
            id=number,
            name=raw.name,
            visible=raw.visible,
            opacity=raw.opacity,
            offset=(float(raw.offset_x), 0.0 - raw.offset_y),
            parallax=(1 - definition.parallax_factor_x, 1 - definition.parallax_factor_y),
        )
        if raw.type == "Entities":
            layers.append(entities.layer(raw, settings, grid, place))
            continue
        tiles = read_tile_layer(raw, definition, settings, grid, tilesets, source.load, place)
        if definition.parallax_scaling and definition.parallax_factor_x:
            layers.append(scaled(tiles, max(settings.parallax[0], SMALLEST_SCALE), tilesets.all))
        else:
            layers.append(tiles)
    # The map's own grid is that of its back layer of cells.
    sides = [raw.grid_size for raw in reversed(raw_layers) if raw.type != "Entities"]
    grid = _grid(level, sides[0] if sides else project.raw.default_grid_size)
    return Tilemap(
        name=name,
        grid=grid,
        background=read_color(level.color, f"{where}: __bgColor"),
        fills_screen=False,
        parallax_origin=(level.px_wid / 2, level.px_hei / 2),
        properties=entities.fields(level.field_instances, grid, (0, 0), where),
        tilesets=tuple(tilesets.all),
        layers=tuple(layers),
        neighbours=_neighbours(project, level),
        references=entities.references,
    )


def _with_layers(project: Project, level: schema.Level) -> tuple[schema.Level, list[schema.Layer], str]:
    """A level and its layers, from its own file if it has one, and how errors name it."""
    where = f"{project.label}: level {level.identifier!r:.60}"
    if level.external_rel_path and bytes(level.layer_instances) == b"null":
        own = project.source.follow(level.external_rel_path, where)
        where = own.label
        level = schema.parse(own.load.files.read_text(own.path), schema.Level, where)
    if bytes(level.layer_instances) == b"null":
        raise AssetError(f"{where}: it has no layerInstances")
    return level, schema.parse(level.layer_instances, list[schema.Layer], f"{where}: layerInstances"), where


def _grid(level: schema.Level, side: int) -> TileGrid:
    columns, rows = -(-level.px_wid // side), -(-level.px_hei // side)
    return TileGrid("orthogonal", columns, rows, side, side, extent=(level.px_wid, level.px_hei))


def _neighbours(project: Project, level: schema.Level) -> dict[str, tuple[str, ...]]:
    found = defaultdict(list)
    for raw in level.neighbours:
        if name := project.names.get(raw.level_iid or raw.level_uid or 0):
            found[raw.dir].append(name)
    return {direction: tuple(names) for direction, names in found.items()}
