"""How loud a place is to the listener, and on which side."""

import numpy as np

from ecs_engine.components.audio import Listener
from ecs_engine.core.fields import Array
from ecs_engine.core.world import World
from ecs_engine.spatial.poses import world_transforms
from ecs_engine.spatial.views import view_of


def places_of(world: World, entities: Array) -> Array:
    return np.stack(world_transforms(world, entities)[:3], axis=1)


def hear(world: World, places: Array, reach: Array) -> tuple[Array, Array]:
    """The volume and the pan of sounds at rows of (x, y, z), to the nearest Listener or the view's middle."""
    view, listeners = view_of(world), world.entities(Listener)
    ears = places_of(world, listeners) if len(listeners) else np.array([view.center])
    offsets = (places[:, None] - ears)[..., : world.dimensions]
    distances = np.linalg.norm(offsets, axis=2)
    nearest = np.arange(len(places)), distances.argmin(axis=1)
    volume = np.clip(1 - distances[nearest] / reach, 0, 1)
    pan = np.clip(2 * offsets[nearest] @ view.right[: world.dimensions] / reach, -1, 1)
    return np.nan_to_num(volume), np.nan_to_num(pan)
