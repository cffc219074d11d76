"""The parts of LDtk's JSON that are read, from its version 0.8 on. The names are its own, in snake case."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct, field

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import parse_json
from ecs_engine.loaders.limits import MAX_TILES
from ecs_engine.loaders.map_source import schema_error

FARTHEST = 2**30
"""Pixels. The sum of two such numbers still fits in 32 bits."""

Whole = Annotated[int, Meta(gt=-FARTHEST, lt=FARTHEST)]
Count = Annotated[int, Meta(ge=0, lt=FARTHEST)]
Size = Annotated[int, Meta(ge=1, lt=FARTHEST)]
Number = Annotated[float, Meta(gt=-FARTHEST, lt=FARTHEST)]
Scale = Annotated[float, Meta(gt=0, lt=FARTHEST)]
Share = Annotated[float, Meta(ge=0, le=1)]
GridValue = Annotated[int, Meta(ge=0, le=MAX_TILES)]

NULL = Raw(b"null")


class Element(Struct, rename="camel", kw_only=True):
    pass


class Rectangle(Element):
    tileset_uid: Whole | None = None
    x: Whole = 0
    y: Whole = 0
    w: Whole = 0
    h: Whole = 0
    src_rect: tuple[Whole, Whole, Whole, Whole] | None = None
    """Before version 1.0."""


class GridPoint(Element):
    cx: Whole
    cy: Whole


class Reference(Element):
    entity_iid: str
    level_iid: str = ""


class Field(Element):
    name: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Raw = field(default=NULL, name="__value")


class Entity(Element, kw_only=True):
    name: str = field(name="__identifier")
    iid: str = ""
    def_uid: Whole = -1
    px: tuple[Number, Number]
    width: Count
    height: Count
    pivot: tuple[Number, Number] = field(default=(0, 0), name="__pivot")
    tags: tuple[str, ...] = field(default=(), name="__tags")
    tile: Rectangle | None = field(default=None, name="__tile")
    field_instances: list[Field] = []


class PlacedTile(Struct, gc=False):
    px: tuple[Number, Number]
    src: tuple[Whole, Whole]
    f: Annotated[int, Meta(ge=0, le=3)] = 0
    a: Share = 1


class OldCell(Element):
    coord_id: Count
    v: GridValue


class Layer(Element, kw_only=True):
    name: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    columns: Count = field(name="__cWid")
    rows: Count = field(name="__cHei")
    grid_size: Size = field(name="__gridSize")
    opacity: Share = field(default=1, name="__opacity")
    offset_x: Whole = field(default=0, name="__pxTotalOffsetX")
    offset_y: Whole = field(default=0, name="__pxTotalOffsetY")
    tileset_uid: Whole | None = field(default=None, name="__tilesetDefUid")
    layer_def_uid: Whole = -1
    visible: bool = True
    int_grid_csv: list[GridValue] = []
    int_grid: list[OldCell] | None = None
    auto_layer_tiles: list[PlacedTile] = []
    grid_tiles: list[PlacedTile] = []
    entity_instances: list[Entity] = []


class Neighbour(Element):
    dir: str
    level_iid: str = ""
    level_uid: Whole | None = None


class BackgroundPlace(Element):
    top_left_px: tuple[Number, Number]
    scale: tuple[Scale, Scale]
    crop_rect: tuple[Number, Number, Number, Number]


class Level(Element, kw_only=True):
    identifier: str
    iid: str = ""
    uid: Whole = -1
    world_x: Whole = 0
    world_y: Whole = 0
    world_depth: Whole = 0
    px_wid: Size
    px_hei: Size
    color: str = field(default="", name="__bgColor")
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Share = 0.5
    bg_pivot_y: Share = 0.5
    background: BackgroundPlace | None = field(default=None, name="__bgPos")
    neighbours: list[Neighbour] = field(default_factory=list, name="__neighbours")
    external_rel_path: str | None = None
    field_instances: list[Field] = []
    layer_instances: Raw = NULL
    """Left as text until the level is asked for."""


class World(Element):
    identifier: str = ""
    world_layout: str | None = None
    levels: list[Level] = []


class ValueDefinition(Element):
    value: GridValue = 0
    identifier: str | None = None
    color: str = ""
    group_uid: Whole = 0


class ValueGroup(Element):
    uid: Whole
    identifier: str | None = None


class LayerDefinition(Element):
    uid: Whole = -1
    identifier: str = ""
    grid_size: Size = 16
    int_grid_values: list[ValueDefinition] = []
    int_grid_values_groups: list[ValueGroup] = []
    parallax_factor_x: Number = 0
    parallax_factor_y: Number = 0
    parallax_scaling: bool = True
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0


class EntityDefinition(Element):
    uid: Whole = -1
    render_mode: str = "Rectangle"
    tile_render_mode: str = "FitInside"
    tile_opacity: Share = 1
    nine_slice_borders: list[Count] = []


class Tag(Element):
    enum_value_id: str
    tile_ids: list[Whole] = []


class CustomData(Element):
    tile_id: Whole
    data: str = ""


class TilesetDefinition(Element, kw_only=True):
    uid: Whole
    identifier: str = ""
    rel_path: str | None = None
    px_wid: Count
    px_hei: Count
    tile_grid_size: Size
    spacing: Count = 0
    padding: Count = 0
    enum_tags: list[Tag] = []
    custom_data: list[CustomData] = []


class Definitions(Element):
    layers: list[LayerDefinition] = []
    entities: list[EntityDefinition] = []
    tilesets: list[TilesetDefinition] = []


class Project(World, kw_only=True):
    defs: Definitions
    worlds: list[World] = []
    default_grid_size: Size = 16


T = TypeVar("T")


def parse(text: str | Raw, kind: type[T], where: str) -> T:
    """Decode JSON as an element's type, without building what the type leaves out."""
    try:
        try:
            return msgspec.json.decode(text, type=kind, strict=False)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            # This says on which line a file is damaged, and takes the bare tabs that LDtk leaves in text.
            tidied = msgspec.json.encode(parse_json(str(text), where))
            return msgspec.json.decode(tidied, type=kind, strict=False)
    except msgspec.MsgspecError as error:
        raise schema_error(error, where) from None
    except RecursionError:
        raise AssetError(f"{where}: a value is too deeply nested") from None
    except UnicodeError:
        raise AssetError(f"{where}: it holds text that is not valid Unicode") from None
