"""Draws the Floors, Blocks and Shadows of a 3D world."""

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.placement import Transform
from ecs_engine.components.scenery import Block, Floor, Shadow
from ecs_engine.core.checks import require_finite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import SOLID, Mesh, Mode, Quads, Texture
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.faces import Faces
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.scenery import Scenery, nearest_crossings
from ecs_engine.systems.render.frames import Frames

UNDERNEATH = -(1 << 31)
"""The lowest layer, so that whatever lies flat on scenery is drawn over it."""

SUNK = 2.0
"""World units that feet may be under the ground, as between two steps over a ridge, and still shade it."""


class SceneryDrawer:
    def __init__(self, world: World) -> None:
        self._world, self._store = world, store_of(world)
        self._tables = [self._store.table(kind) for kind in (Floor, Block, Shadow)]
        self._scenery = Scenery(world)
        self._frames = Frames(world)
        self._textures: dict[int, Texture] = {}
        self._meshes: list[tuple[Faces, Mesh]] = []

    def draw(self, canvas: Canvas) -> None:
        used = next((table for table in self._tables if table.count), None)
        if used is None:
            return
        if self._world.dimensions == 2:
            raise EntityError(
                f"entity {used.entity_at(used.rows[0])} has a {used.kind.__name__}, "
                "which needs a 3D world: make it with World(dimensions=3)"
            )
        self._scenery.refresh()
        if self._frames.refresh():
            self._textures, self._meshes = {}, []
        self._meshes = [(faces, self._mesh(faces)) for faces in self._scenery.faces]
        for _, mesh in self._meshes:
            canvas.draw(mesh, DrawPass.TILES, layer=UNDERNEATH)
        if canvas.shows(DrawPass.ENTITIES):
            self._draw_shadows(canvas)

    def _mesh(self, faces: Faces) -> Mesh:
        for known, mesh in self._meshes:
            if known is faces:
                return mesh
        entities = self._store.entities[faces.rows]
        cells = self._frames.find(faces.sheet, faces.frame, entities)
        distinct, examples, which = np.unique(cells, return_index=True, return_inverse=True)
        for cell, at in zip(distinct.tolist(), examples.tolist(), strict=True):
            if cell not in self._textures:
                sheet = sheet_of(self._world, int(faces.sheet[at]), int(entities[at]))
                self._textures[cell] = Texture(sheet.image(min(int(faces.frame[at]), len(sheet.frames) - 1)))
        textures = [self._textures[cell] for cell in distinct.tolist()]
        return Mesh(textures, faces.corners, faces.texels, which, faces.tint)

    def _draw_shadows(self, canvas: Canvas) -> None:
        rows, table = self._store.select(Shadow, Transform).rows, self._store.table(Shadow)
        if not len(rows):
            return
        require_finite(table, rows, "radius", "alpha")
        points = np.column_stack(drawn_poses(self._world, rows, snap=canvas.view.snap)[:3])
        points[:, 2], slopes = self._ground_under(points)
        found = np.isfinite(points).all(axis=1)
        rows, slopes = rows[found], slopes[found]
        shadows = Quads(
            [SOLID],
            points[found],
            rect=table["radius"][rows, None] * (-1, -1, 1, 1),
            tint=np.rint(table["alpha"][rows].clip(0, 1) * 255).astype(np.uint32) << 24,
            mode=Mode.DISC,
        )
        shadows.right[:, 2], shadows.up[:, 2] = slopes.T
        on_scenery = bool(self._meshes) and canvas.shows(DrawPass.TILES)
        canvas.draw(shadows, DrawPass.ENTITIES, layer=UNDERNEATH, decal=on_scenery)

    def _ground_under(self, points: Array) -> tuple[Array, Array]:
        ground = self._scenery.ground
        if not len(ground):
            return np.where(points[:, 2] >= -SUNK, 0, np.inf), np.zeros((len(points), 2))
        depths, slopes = nearest_crossings(ground * (1, 1, -1), points * (1, 1, -1) - (0, 0, SUNK))
        return -depths, -slopes
