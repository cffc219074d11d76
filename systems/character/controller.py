"""The controller system."""

import math

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.controller import Controller, Intent
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.needs import require_components
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.physics.columns import layout_of
from ecs_engine.systems.character.crouching import crouch
from ecs_engine.systems.character.steering import SETTINGS, Character, steer

_SETTINGS = SETTINGS.split()
_WRITTEN = (
    *("facing", "wall_sliding", "climbing", "just_jumped", "_jump_held", "_rising", "_weightless"),
    *("_coyote_left", "_buffer_left", "_drop_left", "_kick_left"),
)
_READ = (*_SETTINGS, *_WRITTEN, "wall", "crouching", "_ladder", "_ladder_x", "_lift_speed", "_on_one_way")

_BOUND = Controller, Intent, Body, Velocity, Transform

_UNLIMITED = ("acceleration", "deceleration")
"""The settings for which infinity means at once."""


class ControllerSystem(System):
    """Turns each Intent into the Velocity that its Controller allows.

    Reads Intent, Gravity, Body.grounded and what the CollisionSystem found it touching. Writes Velocity, the
    Controller's state, and the height of a crouching shape. The CollisionSystem does stairs and corners.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        self._bound_to: tuple[int, ...] = ()

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(Controller)
        if not len(table):
            return
        if self._bound_to != layout_of(store, *_BOUND):
            self._bind(store)
        crouch(self.world, table.rows)
        index = self._index
        for field, column in self._inputs:
            field[:] = column[index]
        self._check(store)
        velocities, flat = store.table(Velocity), self.world.dimensions == 2
        heroes, rises = self._characters, velocities["y" if flat else "z"]
        up = self._read_gravity(store, "y" if flat else "z")
        heroes["rise"] = rises[index] * up
        steer(heroes, flat, float(dt))
        for field, column in self._outputs:
            column[index] = field
        rises[index] = heroes["rise"] * up

    def _bind(self, store: Store) -> None:
        require_components(store, *_BOUND)
        table, intents, velocities = store.table(Controller), store.table(Intent), store.table(Velocity)
        heroes = self._characters = Character.zeros(len(table))
        motion = [(heroes["run"], velocities["x"])]
        if self.world.dimensions == 3:
            motion.append((heroes["side"], velocities["y"]))
        self._inputs = [
            *((heroes[name.lstrip("_")], table[name]) for name in _READ),
            *((heroes[f"want_{name}"], intents[name]) for name in ("x", "y", "jump", "drop")),
            (heroes["grounded"], store.table(Body)["grounded"]),
            (heroes["x"], store.table(Transform)["x"]),
            *motion,
        ]
        self._outputs = [*((heroes[name.lstrip("_")], table[name]) for name in _WRITTEN), *motion]
        self._index = store.select(Controller).index
        self._falling = np.flatnonzero(store.table(Gravity).has(table.rows))
        self._bound_to = layout_of(store, *_BOUND)

    def _read_gravity(self, store: Store, axis: str) -> Array:
        """Returns 1 for each that falls down the axis or not at all, and -1 for each that falls up it."""
        pulls = np.zeros(len(self._characters))
        pulls[self._falling] = store.table(Gravity)[axis][store.table(Controller).rows[self._falling]]
        self._characters["gravity"] = abs(pulls)
        return np.where(pulls > 0, -1.0, 1.0)

    def _check(self, store: Store) -> None:
        heroes = self._characters
        # The settings lead each record, so one look covers them all.
        settings = heroes.view(np.float64).reshape(len(heroes), -1)[:, : len(_SETTINGS)]
        usual = settings.min() >= 0 and settings.max() < math.inf and heroes["jump_cut"].max() <= 1
        if not (usual and math.isfinite((heroes["want_x"] + heroes["want_y"]).sum())):
            _require_settings(store, store.table(Controller).rows)


def _require_settings(store: Store, rows: Rows) -> None:
    table = store.table(Controller)
    require_finite(store.table(Intent), rows, "x", "y")
    for name in _SETTINGS:
        values = table[name][rows]
        require(table, name, rows, values >= 0, "it must be zero or more")
        if name not in _UNLIMITED:
            require(table, name, rows, values < math.inf, "it must be a finite number")
    require(table, "jump_cut", rows, table["jump_cut"][rows] <= 1, "it is a share, from 0 to 1")
