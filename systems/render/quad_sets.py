"""Draws quads that are given as arrays: those of `Drawing.quads`, and particles."""

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import PICTURE, SOLID, Mode, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.marks import QuadSet
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.systems.render.frames import Frames
from ecs_engine.tables import code_of


class QuadSetDrawer:
    def __init__(self, world: World) -> None:
        self._world, self._frames = world, Frames(world)

    def draw(self, canvas: Canvas, wanted: QuadSet, draw_pass: DrawPass) -> None:
        view, on_hud, (count, axes) = canvas.view, draw_pass is DrawPass.HUD, wanted.positions.shape
        positions = np.floor(wanted.positions + 0.5) if view.snap else wanted.positions
        # Places are sent from the middle of the view, since 32-bit floats far from it lose parts of a pixel.
        base = (0, 0, 0) if on_hud else view.center
        turn = np.radians(wanted.rotation)
        cos, sin = (np.cos(turn), np.sin(turn)) if turn.any() else (turn + 1, turn)
        plane = view.axes[:2] if self._world.dimensions == 3 and not on_hud else np.eye(2)
        layer, layers = (wanted.layer, None) if isinstance(wanted.layer, int) else (0, wanted.layer)
        quads = Quads(
            [SOLID],
            positions - base[:axes],
            rect=(-0.5, -0.5, 0.5, 0.5),
            right=np.column_stack([cos * wanted.scale_x, sin * wanted.scale_x]) @ plane,
            up=np.column_stack([-sin * wanted.scale_y, cos * wanted.scale_y]) @ plane,
            tint=wanted.tints,
            mode=Mode.SMOOTH if wanted.smooth else 0,
            blend=int(wanted.blend),
            layers=layers,
        )
        if wanted.sheet is not None and count:
            self._show_frames(quads, wanted.sheet, wanted)
        canvas.draw(quads, draw_pass, layer=layer, offset=(*base[:axes], 0)[:3])

    def _show_frames(self, quads: Quads, name: str, wanted: QuadSet) -> None:
        frames, last = wanted.frames, len(self._world.assets.sheet(name).frames) - 1
        if frames.min() < 0 or frames.max() > last:
            wrong = frames[(frames < 0) | (frames > last)][0]
            raise AssetError(f"a quad shows frame {wrong}, but {name} has frames 0 to {last}")
        self._frames.refresh()
        cells = self._frames.find(np.full(len(frames), code_of(name)), frames, np.zeros_like(frames))
        style = quads.flip[0]
        quads.sections[Quads.PICTURE][:] = self._frames.cells.pictures.view(PICTURE).take(cells)
        quads.flip |= style
        quads.textures = self._frames.textures
