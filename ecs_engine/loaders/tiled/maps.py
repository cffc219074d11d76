"""Reads a whole map."""

from pathlib import Path

from ecs_engine.loaders.files import Files
from ecs_engine.loaders.map_source import Load, read_color
from ecs_engine.loaders.tile_grid import Grid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.layers import LayerReader
from ecs_engine.loaders.tiled.objects import ObjectReader
from ecs_engine.loaders.tiled.properties import read_properties
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tiled.tilesets import Tilesets
from ecs_engine.loaders.tilemap import Tilemap


def load_tilemap(name: str, path: Path, files: Files) -> Tilemap:
    """Read a map with its tilesets, templates and images. Any fault is an AssetError that says where."""
    source = Source(path, Load(files))
    where = f"{source.label}: map"
    raw = schema.parse(source.read("map"), schema.Map, where)
    grid = Grid(
        orientation=raw.orientation,
        columns=raw.width,
        rows=raw.height,
        tile_width=raw.tilewidth,
        tile_height=raw.tileheight,
        hex_side=raw.hexsidelength,
        stagger_axis=raw.staggeraxis,
        stagger_index=raw.staggerindex,
        render_order=raw.renderorder,
    )
    tilesets = Tilesets(raw.tilesets, source)
    reader = LayerReader(source, ObjectReader(source, grid, tilesets.all, tilesets.include))
    layers = tuple(reader.read(raw.layers))
    return Tilemap(
        name=name,
        class_name=raw.class_name,
        grid=grid,
        infinite=raw.infinite,
        background=read_color(raw.backgroundcolor, f"{where}: backgroundcolor"),
        parallax_origin=(raw.parallaxoriginx, grid.size[1] - raw.parallaxoriginy),
        properties=read_properties(raw, source, where),
        tilesets=tuple(tilesets.all),
        layers=layers,
    )
