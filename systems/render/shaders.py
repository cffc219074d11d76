"""Hands Materials and PostEffects to the renderer."""

from collections.abc import Mapping
from copy import deepcopy
from itertools import compress, count
from operator import ne
from os import PathLike, fspath

import numpy as np

from ecs_engine.components.shaders import Material, PostEffect
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.kernels import Bools, Float32s, Floats, Int32s, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import BLOCK_BITS, Texture
from ecs_engine.graphics.materials import Materials, Shading
from ecs_engine.graphics.order import BLANK
from ecs_engine.graphics.pool import Pool, QuadPool
from ecs_engine.tables import NO_ROWS


def shading_of(world: World, entity: int, component: Material | PostEffect) -> Shading:
    """Load the shader, and the pictures that the uniforms name."""
    from ecs_engine.loaders.shaders import built_in_shader, read_shader

    name, uniforms = component.shader, component.uniforms
    if not isinstance(uniforms, Mapping):
        raise EntityError(
            f"entity {entity} has {type(component).__name__}.uniforms = {uniforms!r}, "
            "but it must be a dict of names and values"
        )
    try:
        shader = world.assets.load(name, read_shader) if "." in name else built_in_shader(name)
        pictures = {
            key: Texture.of(world.assets.sheet(fspath(value)).pages[0])
            for key, value in uniforms.items()
            if isinstance(value, str | PathLike)
        }
    except AssetError as error:
        raise AssetError(f"entity {entity} uses the shader {name!r}: {error}") from error
    return Shading(shader, {**uniforms, **pictures}, world.time, entity)


def post_effects(world: World) -> list[tuple[PostEffect, Shading]]:
    """Those that are active, in the order in which they run."""
    found = [
        (effect, shading_of(world, entity, effect))
        for entity, (effect,) in world.query(PostEffect)
        if effect.active
    ]
    return sorted(found, key=lambda pair: pair[0].order)


class MaterialBinder:
    """Gives a pool's quads the Materials of the entities that own them."""

    def __init__(self, world: World) -> None:
        self._world, self._table = world, world.table(Material)
        self._copies: list[object] = []
        """By row. A write inside a dict leaves no record, so each is compared with a copy."""
        self._hashes = np.zeros(0, np.int64)
        """By row: a number that is the same for equal uniforms."""
        self._keys = self._firsts = self._groups = NO_ROWS
        """For each of the table's rows, a number that is the same for those that can be drawn together. Then
        the index of the first in each such group, and the group of each."""

    def bind(self, batch: QuadPool) -> None:
        world, quads, table = self._world, batch.quads, self._table
        if not table:
            quads.materials = None
            return
        self._follow_uniforms()
        rows = table.rows
        if not np.array_equal(keys := self._hashes[rows] ^ table["shader"][rows], self._keys):
            self._keys, (_, self._firsts, self._groups) = keys, np.unique(keys, True, True)
        materials = quads.materials = quads.materials or Materials(len(quads))
        materials.shadings = [
            None,
            *(
                shading_of(world, int(world.row_entities[row]), table.component(row))
                for row in rows[self._firsts]
            ),
        ]
        which, values = materials.which, materials.values
        which[:], which[BLANK] = 0, -1
        _write_materials(batch.pool, rows, self._groups, table["values"], which, values, materials.touched)

    def _follow_uniforms(self) -> None:
        """Bring the hashes up to date."""
        uniforms, copies = self._table.objects("uniforms"), self._copies
        if (more := len(uniforms) - len(copies)) > 0:
            copies += [None] * more
            self._hashes = np.append(self._hashes, np.full(more, _hash_of(None)))
        try:
            changed = [] if uniforms == copies else list(compress(count(), map(ne, uniforms, copies)))
        except ValueError:  # numpy's arrays do not compare as one.
            changed = self._table.rows.tolist()
        for row in changed:
            copies[row], self._hashes[row] = deepcopy(uniforms[row]), _hash_of(uniforms[row])


def _hash_of(uniforms: object) -> int:
    if not isinstance(uniforms, Mapping):
        return -1
    values = (
        (name, value.tolist() if isinstance(value, np.ndarray) else value) for name, value in uniforms.items()
    )
    return hash(frozenset(map(repr, values))) if uniforms else 0


@kernel
def _write_materials(
    pool: Pool, rows: Ints, groups: Ints, values: Floats, which: Int32s, out: Float32s, touched: Bools
) -> None:
    for index in range(len(rows)):
        row = rows[index]
        quad: int = pool.first[row] if row < len(pool.first) else BLANK
        while quad != BLANK:
            which[quad] = groups[index] + 1
            for part in range(4):
                before = out[quad, part]
                out[quad, part] = values[row, part]
                if out[quad, part] != before:
                    touched[0, quad >> BLOCK_BITS] = True
            quad = pool.links[quad].following
