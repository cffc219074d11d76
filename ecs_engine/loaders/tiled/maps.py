"""Reads a whole map."""

from dataclasses import replace
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.map_source import Load, read_color
from ecs_engine.loaders.tile_grid import TileGrid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.layers import LayerReader
from ecs_engine.loaders.tiled.objects import ObjectReader
from ecs_engine.loaders.tiled.properties import class_defaults, project_classes, read_properties
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tiled.tilesets import Tilesets
from ecs_engine.loaders.tilemap import Tilemap


def load_tilemap(name: str, path: Path, files: Files) -> Tilemap:
    """Read a map with its tilesets, templates and images. Any fault is an AssetError that says where.

    A map is whole without its project, so a fault in that only costs it the defaults of its classes.
    """
    source = Source(path, Load(files))
    raw = schema.parse(source.read("map"), schema.Map, f"{source.label}: map")
    written = _read_map(name, raw, source)
    try:
        if classes := project_classes(source):
            with_defaults = _read_map(name, raw, Source(path, Load(files), classes))
            return replace(with_defaults, written_objects=tuple(written.objects))
    except AssetError as error:
        files.tolerate(error, f"Reading {source.label} without its project's classes")
    return written


def _read_map(name: str, raw: schema.Map, source: Source) -> Tilemap:
    where = f"{source.label}: map"
    grid = TileGrid(
        orientation=raw.orientation,
        columns=raw.width,
        rows=raw.height,
        tile_width=raw.tilewidth,
        tile_height=raw.tileheight,
        hex_side=raw.hexsidelength,
        stagger_axis=raw.staggeraxis,
        stagger_index=raw.staggerindex,
        render_order=raw.renderorder,
        skew=(raw.skewx, raw.skewy) if raw.orientation == "oblique" else (0, 0),
    )
    if grid.skew[0] * grid.skew[1] == grid.tile_width * grid.tile_height:
        raise AssetError(f"{where}: its skewx and skewy flatten it to a line")
    tilesets = Tilesets(raw.tilesets, source)
    reader = LayerReader(source, ObjectReader(source, grid, tilesets.all, tilesets.include))
    layers = tuple(reader.read(raw.layers))
    return Tilemap(
        name=name,
        class_name=raw.class_name,
        grid=grid,
        infinite=raw.infinite,
        background=read_color(raw.backgroundcolor, f"{where}: backgroundcolor"),
        parallax_origin=(
            raw.parallaxoriginx + grid.inset[0],
            grid.size[1] - raw.parallaxoriginy - grid.inset[1],
        ),
        properties={**class_defaults("map", raw.class_name, source), **read_properties(raw, source, where)},
        tilesets=tuple(tilesets.all),
        layers=layers,
    )
