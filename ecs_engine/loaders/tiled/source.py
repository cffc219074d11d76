"""A map, tileset or template file of Tiled's."""

import base64
from dataclasses import dataclass, field

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import parse_json
from ecs_engine.loaders.map_source import MapSource, read_color
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.tmx import read_xml
from ecs_engine.loaders.tilemap import Properties


@dataclass(slots=True)
class CustomClass:
    """A class that a project defines. Its defaults are worked out when it is first used."""

    project: "Source"
    members: dict[str, schema.Property]
    defaults: Properties | None = None


@dataclass(frozen=True, slots=True)
class Source(MapSource):
    """A file in XML or JSON."""

    classes: dict[tuple[str, str], CustomClass] = field(default_factory=dict)
    """By what a class may be used for, such as "object", and its name."""

    def read(self, kind: str) -> schema.Node:
        """The file's root, which must be a `kind`. The content decides between XML and JSON, not the name."""
        text = self.load.files.read_text(self.path)
        root = read_xml(text, self.label) if text.lstrip().startswith("<") else parse_json(text, self.label)
        if not isinstance(root, dict):
            raise AssetError(f"{self.label} is not a Tiled {kind}")
        if root.get("type", kind) != kind:
            raise AssetError(f"{self.label} is not a Tiled {kind}: it holds a {root['type']!r:.40}")
        return root

    def image(self, element: schema.WithImage, where: str) -> Pixels | None:
        """An element's picture, from a file or embedded, with its transparent colour cleared."""
        embedded = element.image.partition(",")[2] if element.image.startswith("data:") else element.imagedata
        if not embedded and not element.image:
            return None
        try:
            reference = base64.b64decode(embedded) if embedded else element.image
        except ValueError as error:
            raise AssetError(f"{where}: its embedded image is damaged ({error})") from None
        clear = read_color(element.transparentcolor, f"{where}: transparent colour")
        return self.picture(reference, where, clear)
