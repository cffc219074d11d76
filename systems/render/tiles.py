"""Draws Tiled maps."""

from collections.abc import Collection
from functools import partial

from ecs_engine.components.color import pack_color
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import SOLID, Mode, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.view import View, whole
from ecs_engine.loaders.tile_grid import Point
from ecs_engine.loaders.tilemap import ImageLayer, Layer, ObjectLayer, TileLayer, Tilemap
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.systems.render.tile_layers import ImageLayerArt, ObjectLayerArt, TileLayerArt
from ecs_engine.systems.render.tile_quads import Look
from ecs_engine.tilemap.maps import (
    Edits,
    LiveMap,
    ObjectSpawners,
    live_map,
    map_origin,
)
from ecs_engine.tilemap.properties import setting

BEHIND_EVERYTHING = -(2**31)

_LayerArt = TileLayerArt | ObjectLayerArt | ImageLayerArt


class _MapArt:
    """The batches of one version of a map file on one entity."""

    def __init__(self, file: Tilemap, taken: Collection[str], smooth: bool) -> None:
        self.file, self.taken, self.smooth = file, taken, smooth
        self.layers: list[tuple[Layer, int | None, _LayerArt]] = []
        """Back to front, each with the sprite layer that it asks for."""
        self._edits: Edits = {}
        looks: dict[int, Look] = {}
        mode = Mode.SMOOTH if smooth else 0
        for layer in file.layers:
            art: _LayerArt
            if not layer.visible or not layer.opacity:
                continue
            if isinstance(layer, TileLayer):
                art = TileLayerArt(LiveMap(file, {}), layer, looks, mode)
            elif isinstance(layer, ObjectLayer):
                art = ObjectLayerArt(file, layer, taken, mode)
            elif isinstance(layer, ImageLayer):
                art = ImageLayerArt(file, layer, mode)
            self.layers.append((layer, setting(layer.properties, "sprite_layer"), art))

    def catch_up(self, live: LiveMap) -> None:
        for key in live.edited_since(self._edits):
            for layer, _, art in self.layers:
                if layer.id == key.layer and isinstance(art, TileLayerArt):
                    art.redo(live, (key.column, key.row))
        self._edits = live.edits


class TileDrawer:
    """Draws each TileMap's background colour, and the parts of its layers that are in view."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._maps = store_of(world).table(TileMap)
        self._art: dict[int, _MapArt] = {}
        self._square = Quads([SOLID], [(0, 0)])

    def draw(self, canvas: Canvas) -> None:
        if not len(self._maps):
            self._art.clear()
        elif canvas.shows(DrawPass.TILES):
            maps = [(entity, component) for entity, (component,) in self._world.query(TileMap)]
            self._art = {entity: self._current_art(entity, component) for entity, component in maps}
            for entity, component in maps:
                if component.visible:
                    self._draw_map(canvas, entity, component)

    def _current_art(self, entity: int, component: TileMap) -> _MapArt:
        live = live_map(self._world, entity, component)
        taken = self._world.resource(ObjectSpawners).by_class
        art = self._art.get(entity)
        if not (art and art.file is live.file and art.taken is taken and art.smooth == component.smooth):
            art = _MapArt(live.file, taken, component.smooth)
        art.catch_up(live)
        return art

    def _draw_map(self, canvas: Canvas, entity: int, component: TileMap) -> None:
        art, view = self._art[entity], canvas.view
        origin = map_origin(self._world, entity, partial(drawn_poses, snap=view.snap))
        own_tint, own_layer = (*component.tint, 255)[:4], component.layer
        if art.file.background:
            self._fill(canvas, _mixed(art.file.background, own_tint, 1))
        left, bottom, right, top = canvas.visible()
        for layer, sprite_layer, layer_art in art.layers:
            x, y = _layer_origin(art.file, layer, origin, view)
            tint = _mixed(layer.tint, own_tint, layer.opacity)
            depth = own_layer if sprite_layer is None else sprite_layer
            for quads, at in layer_art.in_view((left - x, bottom - y, right - x, top - y), self._world.time):
                canvas.draw(quads, DrawPass.TILES, layer=depth, offset=(x + at[0], y + at[1]), tint=tint)

    def _fill(self, canvas: Canvas, tint: int) -> None:
        screen = [0, 0, canvas.view.width, canvas.view.height]
        if self._square.rect[0].tolist() != screen:
            self._square = Quads([SOLID], [(0, 0)], rect=screen)
        canvas.draw(self._square, DrawPass.TILES, layer=BEHIND_EVERYTHING, tint=tint, screen=True)


def _layer_origin(file: Tilemap, layer: Layer, origin: Point, view: View) -> Point:
    """Parallax moves a layer by how far the middle of the view is from the map's parallax origin."""
    x, y = (
        origin[axis]
        + layer.offset[axis]
        + (view.center[axis] - origin[axis] - file.parallax_origin[axis]) * (1 - layer.parallax[axis])
        for axis in (0, 1)
    )
    return (whole(x), whole(y)) if view.snap else (x, y)


def _mixed(color: tuple[int, ...], tint: tuple[int, ...], opacity: float) -> int:
    red, green, blue, alpha = (a * b / 255 for a, b in zip(color, tint, strict=True))
    return pack_color((round(red), round(green), round(blue), round(alpha * opacity)))
