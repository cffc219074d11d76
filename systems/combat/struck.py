"""Remembers whom each swing has hit, so that it hits them only once."""

from dataclasses import dataclass, field

import numpy as np

from ecs_engine.core.kernels import Bools, Ints, helper, kernel
from ecs_engine.systems.combat.contact import Contacts
from ecs_engine.systems.combat.swings import SphereSweeps
from ecs_engine.tables import Array


@dataclass
class Swings:
    """Whom the swings under way have hit. Spheres of one fighter that come alive together are one swing."""

    tick: int = 0
    """The number of the latest swing."""
    struck: Array = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """Rows of (fighter, swing, target)."""


def new_hits(swings: Swings, sweeps: SphereSweeps, contacts: Contacts) -> Array:
    """Forget the swings that have ended, and remember the contacts that are hits. Returns their indices."""
    order = np.lexsort((contacts["target"], contacts["target_x"], contacts["sweep"]))
    room = len(swings.struck) + len(contacts)
    keys = np.zeros((2 << (room + len(sweeps) + len(contacts)).bit_length(), 3), np.int64)
    struck, is_hit = np.empty((room, 3), np.int64), np.zeros(len(contacts), bool)
    swings.struck = struck[: _record_hits(swings.struck, sweeps, contacts, order, keys, struck, is_hit)]
    return order[is_hit]


@kernel
def _record_hits(
    old: Ints, sweeps: SphereSweeps, contacts: Contacts, order: Ints, keys: Ints, struck: Ints, is_hit: Bools
) -> int:
    """Take the contacts in `order`, fill `struck` and `is_hit`, and return the length of `struck`.

    `keys` is an empty hash set. Besides the rows of `struck`, it gets (fighter, swing, 0) for each swing
    under way, and (target, 0, 0) for each target that a hit has made invulnerable.
    """
    count = 0
    for sweep in sweeps:
        _add(keys, sweep.fighter, sweep.swing, 0)
    for i in range(len(old)):
        if keys[_slot(keys, old[i, 0], old[i, 1], 0), 0]:
            _add(keys, old[i, 0], old[i, 1], old[i, 2])
            struck[count, 0], struck[count, 1], struck[count, 2] = old[i, 0], old[i, 1], old[i, 2]
            count += 1
    for i in range(len(order)):
        contact = contacts[order[i]]
        sweep, target = sweeps[contact.sweep], contact.target
        if not keys[_slot(keys, target, 0, 0), 0] and _add(keys, sweep.fighter, sweep.swing, target):
            struck[count, 0], struck[count, 1], struck[count, 2] = sweep.fighter, sweep.swing, target
            is_hit[i], count = True, count + 1
            if contact.makes_invulnerable:
                _add(keys, target, 0, 0)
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
