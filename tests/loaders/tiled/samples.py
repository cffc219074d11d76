"""One map that uses most of the format, in XML and in JSON."""

import base64
import json
import zlib

import numpy as np

from tests.loaders.tiled.maps import points, props, save_tiles, tileset

PACKED = base64.b64encode(zlib.compress(np.array([1, 2, 0, 0x8000_0004], "<u4").tobytes())).decode()

XML = {
    "level.tmx": f"""<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" backgroundcolor="#102030">
 <properties>
  <property name="title" value="Café"/>
  <property name="boss" type="class">
   <properties><property name="hp" type="int" value="3"/></properties>
  </property>
 </properties>
 <tileset firstgid="1" source="tiles.tsx"/>
 <group name="cave" offsetx="2" opacity="0.5">
  <layer id="1" name="walls" width="2" height="2">
   <data encoding="base64" compression="zlib">{PACKED}</data>
  </layer>
  <layer id="2" name="floor" width="2" height="2" parallaxx="0.5"><data encoding="csv">0,0,
3,3</data></layer>
 </group>
 <imagelayer id="3" name="sky" repeatx="1"><image source="tiles.png" trans="ff0000"/></imagelayer>
 <objectgroup id="4" name="things">
  <object id="1" template="coin.tx" x="8" y="24"/>
  <object id="2" type="path" x="1" y="2" rotation="90"><polyline points="0,0 4,0 4,4"/></object>
  <object id="3" x="0" y="0" width="8" height="4"><text wrap="1">Hello</text></object>
 </objectgroup>
</map>
""",
    "tiles.tsx": """<tileset name="tiles" tilewidth="16" tileheight="16" columns="4">
 <tileoffset x="1" y="2"/>
 <image source="tiles.png" width="64" height="16"/>
 <tile id="0" type="rock">
  <objectgroup><object id="1" x="0" y="8" width="16" height="8"><ellipse/></object></objectgroup>
  <animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation>
 </tile>
</tileset>
""",
    "coin.tx": """<template>
 <tileset firstgid="1" source="tiles.tsx"/>
 <object type="coin" gid="2" width="16" height="16">
  <properties><property name="value" type="int" value="5"/></properties>
 </object>
</template>
""",
}

_WALLS = {"data": PACKED, "encoding": "base64", "compression": "zlib"}
_FLOOR = {"data": [0, 0, 3, 3], "parallaxx": 0.5}
_SKY = {"image": "tiles.png", "transparentcolor": "#ff0000", "repeatx": True}
_CAVE = [
    {"type": "tilelayer", "id": 1, "name": "walls", "width": 2, "height": 2} | _WALLS,
    {"type": "tilelayer", "id": 2, "name": "floor", "width": 2, "height": 2} | _FLOOR,
]
_THINGS = [
    {"id": 1, "template": "coin.tj", "x": 8, "y": 24},
    {"id": 2, "type": "path", "x": 1, "y": 2, "rotation": 90, "polyline": points((0, 0), (4, 0), (4, 4))},
    {"id": 3, "x": 0, "y": 0, "width": 8, "height": 4, "text": {"text": "Hello", "wrap": True}},
]
_ROCK = {
    "id": 0,
    "type": "rock",
    "objectgroup": {"objects": [{"id": 1, "x": 0, "y": 8, "width": 16, "height": 8, "ellipse": True}]},
    "animation": [{"tileid": 0, "duration": 100}, {"tileid": 1, "duration": 50}],
}
_DOCUMENTS = {
    "level.tmj": {
        "type": "map",
        "width": 2,
        "height": 2,
        "tilewidth": 16,
        "tileheight": 16,
        "backgroundcolor": "#102030",
        "properties": [*props(title="Café"), {"name": "boss", "type": "class", "value": {"hp": 3}}],
        "tilesets": [{"firstgid": 1, "source": "tiles.tsj"}],
        "layers": [
            {"type": "group", "name": "cave", "offsetx": 2, "opacity": 0.5, "layers": _CAVE},
            {"type": "imagelayer", "id": 3, "name": "sky"} | _SKY,
            {"type": "objectgroup", "id": 4, "name": "things", "objects": _THINGS},
        ],
    },
    "tiles.tsj": tileset(_ROCK, type="tileset", columns=4, tileoffset={"x": 1, "y": 2}),
    "coin.tj": {
        "type": "template",
        "tileset": {"firstgid": 1, "source": "tiles.tsj"},
        "object": {"type": "coin", "gid": 2, "width": 16, "height": 16, "properties": props(value=5)},
    },
}
JSON = {name: json.dumps(document, indent=1, ensure_ascii=False) for name, document in _DOCUMENTS.items()}


def save_samples(folder):
    save_tiles(folder)
    for name, text in (XML | JSON).items():
        (folder / name).write_text(text, encoding="utf-8")


def summary(tilemap):
    """Everything that a map says, as values that compare."""
    return [
        (tilemap.grid, tilemap.background, tilemap.properties, tilemap.objects),
        [repr(layer) for layer in tilemap.layers],
        [{key: chunk.tolist() for key, chunk in layer.chunks.items()} for layer in tilemap.tile_layers],
        [(repr(each), repr(each.tiles)) for each in tilemap.tilesets],
    ]
