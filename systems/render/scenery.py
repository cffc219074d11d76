"""Draws the Floors, Blocks and Shadows of a 3D world."""

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.scenery import Block, Floor, Shadow
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import Mesh, Texture
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.faces import Faces
from ecs_engine.spatial.scenery import Scenery
from ecs_engine.systems.render.frames import Frames
from ecs_engine.systems.render.shadows import UNDERNEATH, ShadowDrawer


class SceneryDrawer:
    """Keeps a mesh for each chunk of the scenery, for as long as its faces stay the same."""

    def __init__(self, world: World) -> None:
        self._world, self._tables = world, [world.table(kind) for kind in (Floor, Block, Shadow)]
        self._scenery, self._frames = Scenery(world, skips_hidden=True), Frames(world)
        self._shadows = ShadowDrawer(world, self._scenery)
        self._textures: dict[int, Texture] = {}
        self._meshes: dict[int, tuple[Faces, Mesh]] = {}
        """By the id of the faces, which holding them keeps from being used again."""

    def draw(self, canvas: Canvas) -> None:
        used = self._tables[0] or self._tables[1] or self._tables[2]
        if not used:
            return
        if self._world.dimensions == 2:
            raise EntityError(
                f"entity {self._world.row_entities[used.rows[0]]} has a {used.kind.__name__}, "
                "which needs a 3D world: make it with World(dimensions=3)"
            )
        self._scenery.refresh()
        if self._frames.refresh():
            self._textures, self._meshes = {}, {}
        self._meshes = {
            id(faces): self._meshes.get(id(faces)) or (faces, self._mesh(faces))
            for faces in self._scenery.faces
        }
        for _, mesh in self._meshes.values():
            canvas.draw(mesh, DrawPass.TILES, layer=UNDERNEATH)
        self._shadows.draw(canvas)

    def _mesh(self, faces: Faces) -> Mesh:
        entities = self._world.row_entities[faces.rows]
        cells = self._frames.find(faces.sheet, faces.frame, entities)
        distinct, examples, which = np.unique(cells, return_index=True, return_inverse=True)
        for cell, at in zip(distinct.tolist(), examples.tolist(), strict=True):
            if cell not in self._textures:
                sheet = sheet_of(self._world, int(faces.sheet[at]), int(entities[at]))
                self._textures[cell] = Texture(sheet.image(min(int(faces.frame[at]), len(sheet.frames) - 1)))
        textures = [self._textures[cell] for cell in distinct.tolist()]
        return Mesh(textures, faces.corners, faces.texels, which, faces.tint)
