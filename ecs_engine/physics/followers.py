"""Places the shapes that have a Parent or are Attached, and links each to the shape that carries it."""

import numpy as np

from ecs_engine.components.animation import Attached
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.shape import Shapes
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.physics.finding import MAX_CARRIERS
from ecs_engine.physics.placing import AT_REST, Placement, update_proxies
from ecs_engine.physics.proxies import FOLLOWERS, Proxies
from ecs_engine.physics.records import ABSENT, NO_ROW, Colliders
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.poses import WorldTransforms, poses_by_row
from ecs_engine.tables import Rows


class Followers:
    def __init__(self, world: World, proxies: Proxies) -> None:
        self._world, self._proxies, self._attached = world, proxies, world.table(Attached)
        self._starts, self._holders = np.zeros((0, 3)), np.zeros(0, np.int64)

    def place(self, colliders: Colliders, changed: Rows | None, how: Placement) -> None:
        """Finish what `place_shapes` began, for the followers at or below the changed rows, or for all."""
        world, attached, hierarchy = self._world, self._attached.rows, hierarchy_of(self._world)
        entities, parents = world.row_entities, hierarchy.links.parent
        if len(self._holders) < len(entities):
            self._starts, self._holders = np.zeros((len(entities), 3)), np.full(len(entities), NO_ROW)
        if changed is None:
            rows = self._proxies.members(FOLLOWERS)
        else:
            rows = hierarchy.subtrees(np.union1d(changed, attached) if len(attached) else changed)
            rows = rows[rows < len(how.offsets)]
            rows = rows[self._proxies.sets.places[FOLLOWERS, rows] > 0]
        if not len(rows):
            return
        self._holders[attached] = world.rows_of(self._attached["entity"][attached])
        _link_carriers(colliders.shapes, len(how.offsets), rows, parents, self._holders)
        self._holders[attached] = NO_ROW
        lineage, poses = np.concatenate([hierarchy.ancestors(rows), rows]), poses_by_row(world)
        if how.moment != AT_REST:
            _find_starts(lineage, parents, entities, poses, how, self._starts)
        if (row := _place_children(colliders.shapes, rows, parents, poses, self._starts, how)) != NO_ROW:
            raise EntityError(
                f"entity {entities[row]} has a shape, but the Transforms of its parents give it a world "
                "position that is not a finite number"
            )
        update_proxies(colliders, rows)


@kernel
def _link_carriers(shapes: Shapes, row_count: int, rows: Ints, parents: Ints, holders: Ints) -> None:
    """A follower's carrier is the nearest entity above it that has a shape."""
    for row in rows:
        above, shapes[row].carrier = row, NO_ROW
        for _ in range(MAX_CARRIERS):
            above = parents[above] if parents[above] != NO_ROW else holders[above]
            if above == NO_ROW or (above < row_count and shapes[above].role != ABSENT):
                shapes[row].carrier = above
                break


@kernel
def _find_starts(
    lineage: Ints, parents: Ints, entities: Ints, poses: WorldTransforms, how: Placement, starts: Floats
) -> None:
    """Work out where in the world each row began this step's motion. Parents come before their children."""
    positions, sweeps = how.positions, how.sweeps
    for row in lineage:
        x, y, z = positions.x[row], positions.y[row], 0.0 if how.flat else positions.z[row]
        arrived = x == sweeps.end[0, row] and y == sweeps.end[1, row] and z == sweeps.end[2, row]
        if arrived and sweeps.entity[row] == entities[row]:
            x, y, z = sweeps.start[0, row], sweeps.start[1, row], sweeps.start[2, row]
        above = parents[row]
        if above == NO_ROW:
            starts[row, 0], starts[row, 1], starts[row, 2] = x, y, z
        else:
            starts[row, 0] = starts[above, 0] + poses.xx[above] * x + poses.xy[above] * y
            starts[row, 1] = starts[above, 1] + poses.yx[above] * x + poses.yy[above] * y
            starts[row, 2] = starts[above, 2] + z


@kernel
def _place_children(
    shapes: Shapes, rows: Ints, parents: Ints, poses: WorldTransforms, starts: Floats, how: Placement
) -> int:
    """Returns the first row that is too far from the origin, or NO_ROW."""
    for row in rows:
        if parents[row] == NO_ROW:
            continue
        x, y, z = poses.x[row], poses.y[row], 0.0 if how.flat else poses.z[row]
        from_x, from_y, from_z = x, y, z
        if how.moment != AT_REST:
            from_x, from_y, from_z = starts[row, 0], starts[row, 1], starts[row, 2]
        if not abs(x) + abs(y) + abs(z) + abs(from_x) + abs(from_y) + abs(from_z) < 2 * FAR:
            return int(row)
        shape = shapes[row]
        shape.x, shape.y = from_x + how.offsets[row, 0], from_y + how.offsets[row, 1]
        shape.z = from_z + how.offsets[row, 2]
        shape.move_x, shape.move_y, shape.move_z = x - from_x, y - from_y, z - from_z
    return NO_ROW
