"""Draws tile maps."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial

from ecs_engine.components.color import pack_color
from ecs_engine.components.sprite import YSort
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Mode, Quads, depth_at
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.loaders.tilemap import ImageLayer, Layer, ObjectLayer, TileLayer
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.visibility import is_hidden
from ecs_engine.systems.render.placement import Placement
from ecs_engine.systems.render.tile_layers import ImageLayerArt, ObjectLayerArt, TileLayerArt
from ecs_engine.systems.render.tile_order import y_sorted_layers
from ecs_engine.systems.render.tile_quads import Look
from ecs_engine.tilemap.maps import LiveMap, ObjectSpawners, live_map, map_origin
from ecs_engine.tilemap.properties import setting

BEHIND_EVERYTHING = -(2**31)

_LayerArt = TileLayerArt | ObjectLayerArt | ImageLayerArt
_Sorting = tuple[Sequence[str], int, bool]
"""The last three arguments of `y_sorted_layers`."""


class _MapArt:
    """The batches of one entity's map."""

    def __init__(
        self, live: LiveMap, spawned_classes: Collection[str], smooth: bool, sorting: _Sorting
    ) -> None:
        self.source = live, spawned_classes, smooth, sorting
        y_sorted = y_sorted_layers(live.file, *sorting)
        self.layers: list[tuple[Layer, int | None, _LayerArt]] = []
        """Back to front, each with the sprite layer that it asks for."""
        self.backdrop = Quads([SOLID], [(0, 0)], rect=(0, 0, *live.file.grid.size))
        looks: dict[int, Look] = {}
        mode = Mode.SMOOTH if smooth else 0
        for layer in live.file.layers:
            art: _LayerArt
            if not layer.visible or not layer.opacity:
                continue
            if isinstance(layer, TileLayer):
                art = TileLayerArt(live, layer, looks, mode, layer.id in y_sorted)
            elif isinstance(layer, ObjectLayer):
                art = ObjectLayerArt(live.file, layer, spawned_classes, mode, layer.id in y_sorted)
            elif isinstance(layer, ImageLayer):
                art = ImageLayerArt(live.file, layer, mode)
            self.layers.append((layer, setting(layer.properties, "sprite_layer"), art))


class TileDrawer:
    """Draws each TileMap's background colour, and the parts of its layers that are in view."""

    def __init__(self, world: World) -> None:
        self._world, self._maps = world, world.table(TileMap)
        self._placement, self._y_sorts = world.resource(Placement), world.table(YSort)
        self._art: dict[int, _MapArt] = {}
        self._square = Quads([SOLID], [(0, 0)])

    def draw(self, canvas: Canvas) -> None:
        if not len(self._maps):
            self._art = {}
        elif canvas.shows(DrawPass.TILES):
            world, earlier, self._art = self._world, self._art, {}
            spawned_classes = world.resource(ObjectSpawners).by_class
            for entity, (component,) in world.query(TileMap):
                sorts = bool(self._y_sorts)
                sorting = component.y_sort, component.layer if sorts else 0, sorts
                source = live_map(world, entity, component), spawned_classes, component.smooth, sorting
                art = earlier.get(entity)
                self._art[entity] = art if art and art.source == source else _MapArt(*source)
                if component.visible and not is_hidden(world, entity):
                    self._draw_map(canvas, entity, component)

    def _draw_map(self, canvas: Canvas, entity: int, component: TileMap) -> None:
        art, view, time = self._art[entity], canvas.view, self._world.time
        file, own_tint = art.source[0].file, component.tint
        origin_x, origin_y = map_origin(self._world, entity, partial(drawn_poses, snap=view.snap))
        if file.background and file.fills_screen and not component._in_world:
            if not canvas.has_background:
                self._fill(canvas, _mixed(file.background, own_tint, 1))
        elif file.background:
            corner = ((origin_x + 0.5) // 1, (origin_y + 0.5) // 1) if view.snap else (origin_x, origin_y)
            tint = _mixed(file.background, own_tint, 1)
            canvas.draw(art.backdrop, DrawPass.TILES, layer=BEHIND_EVERYTHING, offset=corner, tint=tint)
        # Parallax moves a layer by how far the middle of the view is from the map's parallax origin.
        away_x = view.center[0] - origin_x - file.parallax_origin[0]
        away_y = view.center[1] - origin_y - file.parallax_origin[1]
        left, bottom, right, top = canvas.visible()
        for layer, sprite_layer, layer_art in art.layers:
            x = origin_x + layer.offset[0] + away_x * (1 - layer.parallax[0])
            y = origin_y + layer.offset[1] + away_y * (1 - layer.parallax[1])
            if view.snap:
                x, y = (x + 0.5) // 1, (y + 0.5) // 1
            tint = _mixed(layer.tint, own_tint, layer.opacity)
            level = component.layer if sprite_layer is None else sprite_layer
            for quads, at in layer_art.in_view((left - x, bottom - y, right - x, top - y), time):
                offset = x + at[0], y + at[1]
                depth = 0 if quads.layers is None else depth_at(offset[1] - self._placement.layout.base[1])
                canvas.draw(quads, DrawPass.TILES, layer=level, depth=depth, offset=offset, tint=tint)

    def _fill(self, canvas: Canvas, tint: int) -> None:
        screen = [0, 0, canvas.view.width, canvas.view.height]
        if self._square.rect[0].tolist() != screen:
            self._square = Quads([SOLID], [(0, 0)], rect=screen)
        canvas.draw(self._square, DrawPass.TILES, layer=BEHIND_EVERYTHING, tint=tint, screen=True)


@lru_cache(maxsize=256)
def _mixed(color: tuple[int, ...], tint: tuple[int, ...], opacity: float) -> int:
    red, green, blue, alpha = (a * b / 255 for a, b in zip(color, (*tint, 255), strict=False))
    return pack_color((round(red), round(green), round(blue), round(alpha * opacity)))
