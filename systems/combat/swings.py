"""Which hit spheres are live, and where."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import FRAME_BITS, HitSphere
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.systems.combat.lineage import Lineage
from ecs_engine.systems.shared.clips import clip_library
from ecs_engine.systems.shared.markers import local_markers, place_points
from ecs_engine.systems.shared.shape_sizes import world_points


class Moment(NamedTuple):
    """The spheres that are live on one of the frames that a step showed or skipped. `at` indexes a Lineage."""

    at: Rows
    points: Array
    plays: Array
    cycles: Array
    flipped: Array


def moments(world: World, lineage: Lineage) -> Iterator[tuple[Moment, Rows]]:
    """Each moment of this step, with the spheres that it speaks for. The first speaks for all."""
    store = store_of(world)
    spheres, animators, rows = store.table(HitSphere), store.table(Animator), lineage.rows
    clips, has_marker = spheres["clip"][rows], spheres["marker"][rows] != 0
    has_frames = (spheres["frames"].view(np.int64).take(rows, 0) != -1).any(axis=1)
    is_timed, is_active = (clips != 0) | has_frames, spheres["active"][rows]
    _require_performers(
        world, lineage, is_timed & ~lineage.is_animated, has_marker & (lineage.performers < 0)
    )
    is_played = (is_timed | has_marker) & lineage.is_animated
    steady, at = np.flatnonzero(is_active & ~is_played), np.flatnonzero(is_active & is_played)
    at = at[(clips[at] == 0) | (clips[at] == animators["_playing"][lineage.performers[at]])]
    # An Animator that has never been stepped has no frames to show.
    at = at[animators["_playing"][lineage.performers[at]] != 0]
    spoken_for = np.arange(len(rows))
    for live, positions, counts, slots, following in _frames_entered(world, lineage, at):
        moment = _placed(
            world, lineage, live, slots, animators["_plays"][lineage.performers[live]], positions // counts
        )
        if len(steady):
            zeros = np.zeros(len(steady), np.int64)
            fixed = _placed(world, lineage, steady, None, zeros, zeros)
            moment, steady = Moment(*map(np.concatenate, zip(moment, fixed, strict=True))), steady[:0]
        yield moment, spoken_for
        spoken_for = following


def _frames_entered(
    world: World, lineage: Lineage, at: Rows
) -> Iterator[tuple[Rows, Array, Array, Array, Rows]]:
    """Round by round: those on a chosen frame, their positions, clip lengths and slots, and who has more."""
    store, library = store_of(world), clip_library(world)
    animators, chosen = store.table(Animator), store.table(HitSphere)["frames"]
    rows = lineage.performers[at]
    clips = library.find_clips(world, rows, animators["_sheet"][rows], animators["_playing"][rows])
    counts, first_slots = library.clips["count"][clips], library.clips["first_slot"][clips]
    last = animators["_position"][rows]
    entered = last - animators["_previous_position"][rows]
    # A step that spans several loops of a clip counts as one.
    to_come = np.minimum(np.maximum(abs(entered), 1), counts) - 1
    is_playing = (entered != 0) | (animators["_ended"][rows] == 0)
    direction = np.sign(entered)
    while True:
        positions = last - to_come * direction
        frames = positions % counts
        bits = np.minimum(frames, FRAME_BITS - 1)
        live = np.flatnonzero(is_playing & ((chosen[lineage.rows[at], bits >> 3] >> (bits & 7)) & 1 == 1))
        more = np.flatnonzero(to_come)
        yield at[live], positions[live], counts[live], (first_slots + frames)[live], at[more]
        if not len(more):
            return
        at, last, direction, counts, first_slots = (
            a[more] for a in (at, last, direction, counts, first_slots)
        )
        to_come, is_playing = to_come[more] - 1, is_playing[more]


def _placed(
    world: World, lineage: Lineage, at: Rows, slots: Array | None, plays: Array, cycles: Array
) -> Moment:
    """Leaves out those whose frame lacks their marker."""
    store = store_of(world)
    markers = store.table(HitSphere)["marker"][lineage.rows[at]]
    points, flipped, is_present = np.zeros((len(at), 3)), np.zeros(len(at), bool), markers == 0
    if len(own := np.flatnonzero(is_present)):
        points[own] = world_points(world, lineage.places[at[own]])
    if len(riding := np.flatnonzero(markers)):
        rows = lineage.performers[at[riding]]
        local = local_markers(world, rows, markers[riding], None if slots is None else slots[riding])
        points[riding], is_present[riding] = place_points(world, rows, local.x, local.y), local.present
        flipped[riding] = store.table(Sprite)["flip_x"][rows]
    moment = Moment(at, points, plays, cycles, flipped)
    return moment if is_present.all() else Moment(*(column[is_present] for column in moment))


def _require_performers(world: World, lineage: Lineage, lacks_animator: Array, lacks_sprite: Array) -> None:
    for lacks, need in (
        (lacks_animator, "a clip or frames, but no Animator"),
        (lacks_sprite, "a marker, but no Sprite"),
    ):
        if lacks.any():
            entity = store_of(world).entities[lineage.rows[lacks.argmax()]]
            raise EntityError(
                f"entity {entity} has a HitSphere with {need}: give it one, or a Parent that has"
            )
