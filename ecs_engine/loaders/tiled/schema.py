"""The elements of Tiled's files, with the names and defaults of its JSON format.

Children stay raw nodes until their own turn, so that an error can name the layer or object that it is in.
"""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.map_source import schema_error
from ecs_engine.loaders.tile_grid import Orientation, RenderOrder

# Pixels or cells. Tiled keeps both in 32-bit integers; the bound also keeps out NaN and infinity.
FARTHEST = 2**31

Node = dict[str, object]
Number = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Whole = Annotated[int, Meta(ge=-FARTHEST, le=FARTHEST)]
Count = Annotated[int, Meta(ge=0, le=FARTHEST)]
Size = Annotated[int, Meta(ge=1, le=FARTHEST)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]
Alignment = Literal[
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
]


class Element(Struct, kw_only=True):
    name: str = ""
    class_name: str = field(default="", name="class")
    # Before Tiled 1.2, JSON had a table of values and a table of their types.
    properties: list[Node] | Node = []
    propertytypes: dict[str, str] = {}


class WithImage(Element, kw_only=True):
    image: str = ""
    imagedata: str = ""
    imagewidth: Whole = 0
    imageheight: Whole = 0
    transparentcolor: str = ""


class Property(Struct):
    name: str = ""
    type: str = "string"
    value: object = None
    propertytype: str = ""
    property_type: str = field(default="", name="propertyType")
    """The same, as a project spells it."""


class PropertyType(Struct, rename="camel"):
    name: str = ""
    type: str = "enum"
    use_as: list[str] = field(default_factory=lambda: ["property"])
    members: list[Property] = []


class Project(Struct, rename="camel"):
    property_types: list[PropertyType] = []


class WorldMap(Struct, rename="camel"):
    file_name: str
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0


class WorldPattern(Struct, rename="camel"):
    regexp: str
    multiplier_x: Whole = 1
    multiplier_y: Whole = 1
    offset_x: Whole = 0
    offset_y: Whole = 0
    map_width: Count = 0
    map_height: Count = 0


class World(Struct):
    type: str = "world"
    maps: list[WorldMap] = []
    patterns: list[WorldPattern] = []


class Vertex(Struct):
    x: Number = 0
    y: Number = 0


class Map(Element, kw_only=True):
    orientation: Orientation = "orthogonal"
    renderorder: RenderOrder = "right-down"
    width: Count
    height: Count
    tilewidth: Size
    tileheight: Size
    hexsidelength: Count = 0
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    skewx: Whole = 0
    skewy: Whole = 0
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    backgroundcolor: str = ""
    infinite: bool = False
    tilesets: list[Node] = []
    layers: list[Node] = []


class TilesetLink(Struct):
    firstgid: Size
    source: str = ""


class Tileset(WithImage, kw_only=True):
    tilewidth: Count
    tileheight: Count
    spacing: Count = 0
    margin: Count = 0
    columns: Count = 0
    objectalignment: Alignment = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tileoffset: Vertex = field(default_factory=Vertex)
    # Before Tiled 1.2, JSON kept tiles, and their properties apart from them, in tables by id.
    tiles: list[Node] | dict[str, Node] = []
    tileproperties: dict[str, Node] = {}
    tilepropertytypes: dict[str, Node] = {}


class Frame(Struct):
    tileid: Count
    duration: Count


class Shapes(Struct):
    objects: list[Node] = []


class Tile(WithImage, kw_only=True):
    id: Count
    type: str = ""
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    animation: list[Frame] = []
    objectgroup: Shapes | None = None


class Chunk(Struct):
    x: Whole
    y: Whole
    width: Count
    height: Count
    data: object = None


class Layer(WithImage, kw_only=True):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    id: Whole = 0
    visible: bool = True
    opacity: Number = 1
    tintcolor: str = ""
    x: Number = 0
    y: Number = 0
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    width: Count | None = None
    height: Count | None = None
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    data: object = None
    chunks: list[Chunk] | None = None
    draworder: Literal["topdown", "index"] = "topdown"
    objects: list[Node] = []
    repeatx: bool = False
    repeaty: bool = False
    layers: list[Node] = []


class Text(Struct):
    """The fields are named as MapText's."""

    text: str = ""
    font: str = field(default="sans-serif", name="fontfamily")
    size: Count = field(default=16, name="pixelsize")
    color: str = ""
    wrap: bool = False
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    kerning: bool = True
    align_x: str = field(default="left", name="halign")
    align_y: str = field(default="top", name="valign")


class Object(Element, kw_only=True):
    id: Whole = 0
    type: str = ""
    template: str = ""
    gid: Gid = 0
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    opacity: Number = 1
    visible: bool = True
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Vertex] | None = None
    polyline: list[Vertex] | None = None
    text: Text | None = None


class Template(Struct):
    object: Node
    tileset: TilesetLink | None = None


T = TypeVar("T")


def parse(node: object, kind: type[T], where: str) -> T:
    """Check a node against an element's type. Numbers may be text, as they are in XML."""
    try:
        return msgspec.convert(node, kind, strict=False)
    except msgspec.ValidationError as error:
        raise schema_error(error, where, node) from None
    except UnicodeError:
        raise AssetError(f"{where}: it holds text that is not valid Unicode") from None


def describe(kind: str, node: Node) -> str:
    """How errors name an element: "object 7 'door'"."""
    number = f" {node['id']!s:.20}" if "id" in node else ""
    name = f" {node['name']!r:.60}" if node.get("name") else ""
    return kind + number + name
