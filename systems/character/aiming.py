"""Aims a player's Intent with the right stick or the mouse."""

import numpy as np

from ecs_engine.components.controller import Intent
from ecs_engine.components.player import PlayerInput
from ecs_engine.core.world import World
from ecs_engine.input.state import Input
from ecs_engine.spatial.poses import world_transforms
from ecs_engine.spatial.views import screen_to_floor, screen_to_world
from ecs_engine.tables import Array, Rows


def aim(world: World, rows: Rows) -> None:
    """The first player aims with the mouse from when it moves until the right stick does."""
    table, input = world.table(PlayerInput), world.input
    players = table["player"][rows] * table["enabled"][rows]
    aims = np.array([(0.0, 0.0), *(_stick(input, player) for player in range(1, input.players + 1))])[players]
    uses_mouse = (table["_uses_mouse"][rows] | input.mouse_moved) & (players == 1) & ~aims.any(axis=1)
    table.write(rows)["_uses_mouse"][rows] = uses_mouse
    if uses_mouse.any():
        aims[uses_mouse] = _toward_mouse(world, rows[uses_mouse])
    intents = world.table(Intent).write(rows)
    intents["aim_x"][rows], intents["aim_y"][rows] = aims.T


def _stick(input: Input, player: int) -> tuple[float, float]:
    left, right, down, up = (
        input.value(f"pad:right_stick_{side}", player=player) for side in ("left", "right", "down", "up")
    )
    return right - left, up - down


def _toward_mouse(world: World, rows: Rows) -> Array:
    """Unit vectors, or zero where the mouse is on the entity or over no floor."""
    point = (screen_to_world if world.dimensions == 2 else screen_to_floor)(world, world.input.mouse)
    if point is None:
        return np.zeros((len(rows), 2))
    poses = world_transforms(world, world.row_entities[rows])
    ways = np.column_stack([point[0] - poses.x, point[1] - poses.y])
    lengths = np.sqrt((ways * ways).sum(axis=1, keepdims=True))
    return np.asarray(ways / np.where(lengths > 0, lengths, 1))
