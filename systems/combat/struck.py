"""Decides which contacts count, and remembers whom each swing has hit."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.kernels import Bools, Floats, Ints, helper, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.systems.combat.contact import Contact, Contacts
from ecs_engine.systems.combat.spheres import Spheres
from ecs_engine.systems.combat.swings import SphereSweep, SphereSweeps
from ecs_engine.tables import Array


@dataclass
class Swings:
    """Whom the swings under way have hit. Spheres of one fighter that come alive together are one swing."""

    tick: int = 0
    """The number of the latest swing."""
    struck: Array = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """Rows of (fighter, swing, target)."""


@dataclass
class Rehits:
    """The seconds until each row of `Swings.struck` is forgotten. It is empty while none ever will be."""

    waits: Array = field(default_factory=lambda: np.zeros(0))


class _Memory(NamedTuple):
    """`Swings.struck` and `Rehits.waits`."""

    struck: Ints
    waits: Floats


def forget_strikes(world: World) -> None:
    swings, rehits = world.resource(Swings), world.resource(Rehits)
    swings.struck, rehits.waits = swings.struck[:0], rehits.waits[:0]


def new_strikes(world: World, sweeps: SphereSweeps, contacts: Contacts, spheres: Spheres, dt: float) -> Array:
    """Forget the swings that have ended, and remember the contacts that count. Returns their indices."""
    swings, rehits = world.resource(Swings), world.resource(Rehits)
    room = len(swings.struck) + len(contacts)
    keys = np.zeros((2 << (room + len(sweeps) + len(contacts)).bit_length(), 3), np.int64)
    old, new = _Memory(swings.struck, rehits.waits), _Memory(np.empty((room, 3), np.int64), np.empty(room))
    kept = _keep_struck(old, sweeps, keys, dt, new)
    strikes = np.zeros(0, np.int64)
    if len(contacts):
        # Normals settle the ties between a level's pieces, which are found in no fixed order.
        fields = "away_x", "away_y", "target", "distance", "is_wall", "time", "sweep"
        order, counts = np.lexsort([contacts[name] for name in fields]), np.zeros(len(contacts), bool)
        _choose(sweeps, contacts, order, spheres, keys, counts)
        strikes = order[counts]
        # Replays hash `struck`, so the order of its rows is part of their format.
        stored = np.lexsort([contacts[name][strikes] for name in ("target", "target_x", "sweep")])
        kept = _add_struck(sweeps, contacts, strikes[stored], spheres.rehit, new, kept)
    swings.struck, waits = new.struck[:kept], new.waits[:kept]
    rehits.waits = waits if waits.min(initial=math.inf) < math.inf else waits[:0]
    return strikes


@kernel
def _keep_struck(old: _Memory, sweeps: SphereSweeps, keys: Ints, dt: float, new: _Memory) -> int:
    """Copy to `new` the rows that still hold, and return how many.

    `keys` is an empty hash set. It gets those rows, and (fighter, swing, 0) for each swing under way.
    """
    count, struck = 0, old.struck
    for sweep in sweeps:
        _add(keys, sweep.fighter, sweep.swing, 0)
    for i in range(len(struck)):
        wait: float = old.waits[i] - dt if i < len(old.waits) else math.inf
        if wait > TIME_TOLERANCE and keys[_slot(keys, struck[i, 0], struck[i, 1], 0), 0]:
            _add(keys, struck[i, 0], struck[i, 1], struck[i, 2])
            for column in range(3):
                new.struck[count, column] = struck[i, column]
            new.waits[count] = wait
            count += 1
    return count


@kernel
def _choose(
    sweeps: SphereSweeps, contacts: Contacts, order: Ints, spheres: Spheres, keys: Ints, counts: Bools
) -> None:
    """Take the contacts in `order`, and flag in `counts` those that are a hit, or the wall that stops one.

    `keys` gets the hits, and (target, 0, 0) for each target that one of them makes invulnerable.
    """
    for i in range(len(order)):
        contact = contacts[order[i]]
        sweep, target = sweeps[contact.sweep], contact.target
        if spheres.spent_swing[sweep.row] == sweep.swing:
            continue
        if contact.is_wall:
            counts[i] = True
        elif not keys[_slot(keys, target, 0, 0), 0] and _add(keys, sweep.fighter, sweep.swing, target):
            counts[i] = True
            if contact.makes_invulnerable:
                _add(keys, target, 0, 0)
        if counts[i]:
            _use_up(spheres, sweep, contact)


@inline
def _use_up(spheres: Spheres, sweep: SphereSweep, contact: Contact) -> None:
    """Count a strike against a sphere's `pierce`. The last one, or a wall, spends the sphere."""
    row = sweep.row
    contact.is_last = contact.is_wall
    if not contact.is_wall and spheres.pierce[row] < math.inf:
        spheres.hits[row] = spheres.hits[row] + 1 if spheres.hits_swing[row] == sweep.swing else 1
        spheres.hits_swing[row], contact.is_last = sweep.swing, spheres.hits[row] > spheres.pierce[row]
    if contact.is_last:
        spheres.spent_swing[row] = sweep.swing


@kernel
def _add_struck(
    sweeps: SphereSweeps, contacts: Contacts, strikes: Ints, rehit: Floats, new: _Memory, count: int
) -> int:
    """Add a row to `new`, after its first `count`, for each strike that is a hit. Returns its length."""
    for index in strikes:
        contact = contacts[index]
        if not contact.is_wall:
            sweep = sweeps[contact.sweep]
            new.struck[count, 0], new.struck[count, 1] = sweep.fighter, sweep.swing
            new.struck[count, 2], new.waits[count] = contact.target, rehit[sweep.row]
            count += 1
    return count


@helper
def _slot(keys: Ints, a: int, b: int, c: int) -> int:
    """Where a key is in the set, or else the empty row in which it belongs. No key begins with 0."""
    mixed = a * 2654435 + b * 805459 + c * 3674653
    slot: int = (mixed ^ mixed >> 13) & (len(keys) - 1)
    while keys[slot, 0] and not (keys[slot, 0] == a and keys[slot, 1] == b and keys[slot, 2] == c):
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@helper
def _add(keys: Ints, a: int, b: int, c: int) -> bool:
    """Add a key to the set, and return whether it is new."""
    slot = _slot(keys, a, b, c)
    is_new: bool = keys[slot, 0] == 0
    keys[slot, 0], keys[slot, 1], keys[slot, 2] = a, b, c
    return is_new
