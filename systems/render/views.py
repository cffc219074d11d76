"""Draws one view of a world: the screen's, or that of a camera with a viewport or a picture."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ecs_engine.components.camera import Camera
from ecs_engine.components.color import pack_color
from ecs_engine.components.shaders import PostEffect
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.materials import Shading
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.picture import texture_of
from ecs_engine.graphics.renderer import LARGEST_SIDE
from ecs_engine.graphics.steps import Effect, Inset, Step
from ecs_engine.spatial.cameras import area_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.views import view_of
from ecs_engine.systems.render.bars import BarDrawer
from ecs_engine.systems.render.fades import FadeDrawer
from ecs_engine.systems.render.hit_spheres import HitSphereDrawer
from ecs_engine.systems.render.lights import LightDrawer
from ecs_engine.systems.render.marks import MarkDrawer
from ecs_engine.systems.render.navmesh import NavMeshDrawer
from ecs_engine.systems.render.overlays import OverlayDrawer
from ecs_engine.systems.render.particles import ParticleDrawer
from ecs_engine.systems.render.placement import Placement
from ecs_engine.systems.render.scenery import SceneryDrawer
from ecs_engine.systems.render.sprites import SpriteDrawer
from ecs_engine.systems.render.text import TextDrawer
from ecs_engine.systems.render.tiles import TileDrawer
from ecs_engine.systems.render.widgets import WidgetDrawer


class Drawer(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


DRAWERS: tuple[Callable[[World], Drawer], ...] = (
    SceneryDrawer,
    TileDrawer,
    SpriteDrawer,
    ParticleDrawer,
    BarDrawer,
    TextDrawer,
    WidgetDrawer,
    FadeDrawer,
    LightDrawer,
    OverlayDrawer,
    NavMeshDrawer,
    HitSphereDrawer,
    MarkDrawer,
)
"""Within one layer of one pass, later drawers cover earlier ones."""

Effects = Sequence[tuple[PostEffect, Shading]]
Scale = tuple[float, float]


class ViewDrawer:
    """Each view has drawers of its own, since what they keep depends on the camera and on the view's size.

    They find the view's Placement as a resource, which is there while they are made and while they draw.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._placement = world.add_resource(Placement(world))
        self.drawers = [make(world) for make in DRAWERS]

    def screen(
        self, main: int, passes: DrawPass, scale: Scale, insets: Sequence[Inset], effects: Effects
    ) -> list[Step]:
        """The main camera's view, the other views over it, and the screen's HUD over those."""
        canvas = self._canvas(main, (0, main), passes, scale)
        for inset in insets:
            canvas.add_inset(inset)
        return self._steps(
            canvas, [pair for pair in effects if pair[0].camera in (0, main)] if effects else ()
        )

    def inset(self, entity: int, passes: DrawPass, scale: Scale, effects: Effects) -> Inset | None:
        """The view of a camera with a viewport or a picture, or None if it has no pixels."""
        world = self._world
        camera = world.get(entity, Camera)
        left, bottom, width, height = area_of(world, entity, camera)
        owner: object = self
        if camera.picture is not None:
            owner, scale = texture_of(world.assets.picture(camera.picture)), (1, 1)
        x, y = round(left * scale[0]), round(bottom * scale[1])
        size = round((left + width) * scale[0]) - x, round((bottom + height) * scale[1]) - y
        if max(size) > LARGEST_SIDE:
            raise EntityError(
                f"entity {entity} has Camera.viewport = {camera.viewport}, "
                f"which is larger than {LARGEST_SIDE} pixels a side"
            )
        if not all(size):
            return None
        canvas = self._canvas(entity, (entity,), passes, (size[0] / width, size[1] / height))
        canvas.is_screen, canvas.has_background = False, camera.background is not None
        own = [
            (effect, shading)
            for effect, shading in effects
            if effect.camera == entity or not (effect.camera or effect.hud or camera.picture)
        ]
        return Inset(self._steps(canvas, own), size, background_of(world, camera), owner, (x, y))

    def _canvas(self, camera: int, anchored: tuple[int, ...], passes: DrawPass, scale: Scale) -> Canvas:
        world = self._world
        view, layers = (
            view_of(world, camera, shaken=True),
            world.get(camera, Camera).layers if camera else None,
        )
        world.add_resource(self._placement).update(view, anchored, passes is not DrawPass.HUD)
        return Canvas(view, passes, scale=scale, has_depth=world.dimensions == 3, layers=layers)

    def _steps(self, canvas: Canvas, effects: Effects) -> list[Step]:
        for drawer in self.drawers:
            drawer.draw(canvas)
        for effect, shading in effects:
            canvas.add_effect(Effect(shading, (canvas.view.width, canvas.view.height)), over_hud=effect.hud)
        return canvas.calls()


def background_of(world: World, camera: Camera) -> tuple[float, ...]:
    """Premultiplied RGBA. The screen's own is always opaque."""
    color = camera.background or world.resource(Screen).background[:3]
    red, green, blue, alpha = pack_color(color).to_bytes(4, "little")
    return red * alpha / 255, green * alpha / 255, blue * alpha / 255, alpha
