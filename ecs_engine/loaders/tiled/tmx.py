"""Rewrites Tiled's XML files into the shape of its JSON files, so that everything else is written once."""

from xml.etree.ElementTree import Element

from ecs_engine.loaders.markup import parse_xml
from ecs_engine.loaders.tiled.schema import Node

LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}


def read_xml(text: str, name: str) -> Node:
    """The map, tileset or template in an XML document. Its "type" is the root's tag."""
    root = parse_xml(text, name)
    convert = {"map": _map, "tileset": _tileset, "template": _template}.get(root.tag, _node)
    return convert(root) | {"type": root.tag}


def _node(element: Element) -> Node:
    """An element's attributes, properties and image."""
    node: Node = dict(element.attrib)
    node["properties"] = [_property(child) for child in element.iterfind("properties/property")]
    if (image := element.find("image")) is not None:
        node["image"] = image.get("source", "")
        node["imagedata"] = image.findtext("data", "")
        node["imagewidth"], node["imageheight"] = image.get("width", 0), image.get("height", 0)
        node["transparentcolor"] = image.get("trans", "")
    return node


def _property(element: Element) -> Node:
    node: Node = dict(element.attrib)
    if node.get("type") == "class":
        node["value"] = [_property(member) for member in element.iterfind("properties/property")]
    elif node.get("type") == "list":
        node["value"] = [_property(item) for item in element.iterfind("item")]
    else:
        node.setdefault("value", element.text or "")
    return node


def _map(element: Element) -> Node:
    tilesets = [_tileset(child) for child in element.iterfind("tileset")]
    return _node(element) | {"tilesets": tilesets, "layers": _layers(element)}


def _tileset(element: Element) -> Node:
    node = _node(element) | {"tiles": [_tile(child) for child in element.iterfind("tile")]}
    if (offset := element.find("tileoffset")) is not None:
        node["tileoffset"] = offset.attrib
    return node


def _tile(element: Element) -> Node:
    return _node(element) | {
        "animation": [frame.attrib for frame in element.iterfind("animation/frame")],
        "objectgroup": {"objects": [_object(child) for child in element.iterfind("objectgroup/object")]},
    }


def _layers(parent: Element) -> list[Node]:
    return [_layer(child) for child in parent if child.tag in LAYER_TYPES]


def _layer(element: Element) -> Node:
    node = _node(element) | {
        "type": LAYER_TYPES[element.tag],
        "layers": _layers(element),
        "objects": [_object(child) for child in element.iterfind("object")],
    }
    if (data := element.find("data")) is not None:
        encoding = data.get("encoding", "")
        node |= {"encoding": encoding, "compression": data.get("compression", "")}
        if chunks := data.findall("chunk"):
            node["chunks"] = [{**chunk.attrib, "data": _cells(chunk, encoding)} for chunk in chunks]
        else:
            node["data"] = _cells(data, encoding)
    return node


def _cells(element: Element, encoding: str) -> str:
    if encoding:
        return element.text or ""
    return ",".join(tile.get("gid", "0") for tile in element.iterfind("tile"))


def _object(element: Element) -> Node:
    node = _node(element)
    for child in element:
        if child.tag in ("ellipse", "capsule", "point"):
            node[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            node[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif child.tag == "text":
            node["text"] = {**child.attrib, "text": child.text or ""}
    return node


def _template(element: Element) -> Node:
    node: Node = {}
    if (tileset := element.find("tileset")) is not None:
        node["tileset"] = tileset.attrib
    if (item := element.find("object")) is not None:
        node["object"] = _object(item)
    return node
