"""Turns live hit spheres into Hit events."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.animation.clips import clip_library
from ecs_engine.animation.columns import AnimatorColumns, SpriteColumns
from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import Health, HitSphere, Invulnerability, Team
from ecs_engine.components.placement import Gravity, Transform
from ecs_engine.components.shapes import Capsule
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.combat import Blocked, Hit
from ecs_engine.loaders.sheet import EVERY_FRAME
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.displacement import displacements_of
from ecs_engine.spatial.poses import poses_by_row
from ecs_engine.systems.combat.contact import Attacks, Contact, Contacts, Targets, find_contacts
from ecs_engine.systems.combat.shots import TeamKeeper, despawn_spent_shots, stop_shots
from ecs_engine.systems.combat.spheres import SphereMounts, Spheres
from ecs_engine.systems.combat.struck import Swings, forget_strikes, new_strikes
from ecs_engine.systems.combat.swings import (
    Animation,
    Playback,
    Playbacks,
    SphereSweep,
    SphereSweeps,
    WorldSpace,
    list_playbacks,
    sweep_spheres,
)
from ecs_engine.tables import Array, code_of

_TARGET_PARTS = Health, Team, Invulnerability, Gravity


class _Effects(NamedTuple):
    damage: Floats
    knockback: Floats
    lift: Floats


class _Hits(NamedTuple):
    attacker: Ints
    target: Ints
    damage: Floats
    position: Floats
    push: Floats


class HitSystem(System):
    """Reads HitSphere, Animator, markers, shapes, Team, Health and Invulnerability. Emits Hit and Blocked.

    It moves a spent shot back to its last strike, and despawns it in the next step.
    """

    phase = Phase.LATE

    def setup(self) -> None:
        world = self.world
        self._spheres, self._transforms = world.table(HitSphere), world.table(Transform)
        self._sprites, self._animators = world.table(Sprite), world.table(Animator)
        self._health, self._teams = world.table(Health), world.table(Team)
        self._invulnerability, self._capsules = world.table(Invulnerability), world.table(Capsule)
        self._mounts, self._every_frame = SphereMounts(world), code_of(EVERY_FRAME)
        self._parts_watch = world.watch(presence=_TARGET_PARTS)
        self._has_part = np.zeros((len(_TARGET_PARTS), 0), bool)
        self._found, self._sweeps, self._contacts = Playback.zeros(0), SphereSweep.zeros(0), Contact.zeros(16)
        self._team_keeper = TeamKeeper(world)

    def close(self) -> None:
        self._team_keeper.close()

    @idle_without(HitSphere)
    def process(self, dt: float) -> None:
        world, swings = self.world, self.world.resource(Swings)
        self._mounts.update()
        if despawn_spent_shots(world, self._mounts.records):
            # The handlers of their removal may have changed anything.
            self._mounts.update()
        playbacks, animation = self._playbacks()
        sweeps = self._sweeps = _with_room(self._sweeps, int(playbacks["frames"].sum()))
        if len(playbacks):
            space = WorldSpace(poses_by_row(world), self._transforms["scale_y"], displacements_of(world))
            spheres, mounts = self._spheres.write_as(Spheres, playbacks["row"]), self._mounts.records
            count, swings.tick = sweep_spheres(
                playbacks, mounts, spheres, animation, space, swings.tick, sweeps
            )
            if count:
                return self._strike(self._attacks(sweeps[:count]), spheres, space, float(dt))
        forget_strikes(world)

    def _playbacks(self) -> tuple[Playbacks, Animation]:
        """The spheres that may be live, or were. It loads the clips that they need."""
        table, mounts, library = self._spheres, self._mounts.records, clip_library(self.world)
        sprites, animators = self._sprites.read_as(SpriteColumns), self._animators.read_as(AnimatorColumns)
        spheres, frames = table.read_as(Spheres), table["frames"].view(np.int64)
        found = self._found = _with_room(self._found, len(table))
        while True:
            animation = Animation(sprites, animators, library.clips, self._every_frame)
            count, stopped = list_playbacks(table.rows, mounts, spheres, frames, animation, found)
            if not stopped:
                return found[:count], animation
            self._mounts.require_workable(found[count].row)
            rows = mounts["sprite"][[found[count].row]]
            library.find_clips(self.world, rows, self._sprites["sheet"][rows], found[count].clip_name)

    def _attacks(self, sweeps: SphereSweeps) -> Attacks:
        """Give each sweep its attacker and team. One that outlives its named owner is its own attacker."""
        rows, attackers, names = sweeps["row"], sweeps["fighter"].copy(), self._teams["name"]
        fighters, owners = self._mounts.records["fighter"][rows], self._spheres["owner"][rows]
        teams = names.take(fighters, mode="clip") * self._teams.has(fighters)
        if np.count_nonzero(owners):
            owner_rows = self.world.rows_of(owners)
            has_team = self._teams.has(owner_rows)
            kept = self._spheres["_owner_team"][rows] * ((owner_rows < 0) & (owners != 0))
            teams = np.where(teams != 0, teams, np.where(has_team, names.take(owner_rows, mode="clip"), kept))
            attackers = np.where(has_team | self._transforms.has(owner_rows), owners, attackers)
        return Attacks(sweeps, attackers, teams)

    def _targets(self) -> Targets:
        world, invulnerability = self.world, self._invulnerability
        if (rows := self._parts_watch.poll()).size:
            if rows[-1] >= self._has_part.shape[1]:
                self._has_part = np.pad(self._has_part, ((0, 0), (0, rows[-1] + 1)))
            self._has_part[:, rows] = [world.table(kind).has(rows) for kind in _TARGET_PARTS]
        return Targets._make(
            [
                *self._has_part,
                *(self._health["current"], self._teams["name"]),
                *(invulnerability["remaining"], invulnerability["duration"]),
                *(self._capsules["length"], collision_world_of(world).offsets),
            ]
        )

    def _strike(self, attacks: Attacks, spheres: Spheres, space: WorldSpace, dt: float) -> None:
        world, sweeps = self.world, attacks.sweeps
        colliders, targets = collision_world_of(world).after_motion(), self._targets()
        count = find_contacts(attacks, spheres, targets, colliders, space, self._contacts)
        if count >= len(self._contacts):
            self._contacts = Contact.zeros(2 * count)
            find_contacts(attacks, spheres, targets, colliders, space, self._contacts)
        if not (count or len(world.resource(Swings).struck)):
            return
        strikes = self._contacts.take(new_strikes(world, sweeps, self._contacts[:count], spheres, dt))
        if not len(strikes):
            return
        if len(last := strikes.compress(strikes["is_last"])):
            stop_shots(world, sweeps, last)
        if len(hits := strikes.compress(~strikes["is_wall"])):
            self._emit_hits(hits, attacks)
        if len(walls := last.compress(last["is_wall"])):
            world.emit_many(
                Blocked,
                sphere=world.row_entities[sweeps["row"][walls["sweep"]]],
                wall=walls["target"],
                position=np.column_stack([walls["x"], walls["y"], walls["z"]]),
                normal=np.column_stack([walls["away_x"], walls["away_y"], walls["away_z"]]),
            )

    def _emit_hits(self, hits: Contacts, attacks: Attacks) -> None:
        """In the order in which they happened."""
        frames = attacks.sweeps["nth"][hits["sweep"]]
        hits = hits.take(np.lexsort((hits["target"], hits["distance"], hits["time"], frames)))
        spheres, count, rows = self._spheres, len(hits), attacks.sweeps["row"][hits["sweep"]]
        ids, vectors = np.empty((2, count), np.int64), np.zeros((2, count, 3))
        events = _Hits(ids[0], ids[1], np.empty(count), vectors[0], vectors[1])
        if not _fill_hits(hits, attacks, spheres.read_as(_Effects), self.world.dimensions - 1, events):
            spheres.require_finite(rows, "knockback", "lift")
            spheres.require("damage", rows, ~np.isnan(events.damage), "it must be a number")
        self.world.emit_many(Hit, **events._asdict(), sphere=self.world.row_entities[rows])


def _with_room(buffer: Array, length: int) -> Array:
    return buffer if len(buffer) >= length else np.zeros(2 * length, buffer.dtype)


@kernel
def _fill_hits(hits: Contacts, attacks: Attacks, effects: _Effects, up: int, out: _Hits) -> bool:
    """Fill in an event for each contact. Returns whether all effects are numbers."""
    are_numbers = True
    for i in range(len(hits)):
        contact = hits[i]
        row = attacks.sweeps[contact.sweep].row
        damage, knockback, lift = effects.damage[row], effects.knockback[row], effects.lift[row]
        out.attacker[i], out.target[i] = attacks.attackers[contact.sweep], contact.target
        out.damage[i] = damage
        out.position[i, 0], out.position[i, 1], out.position[i, 2] = contact.x, contact.y, contact.z
        out.push[i, 0], out.push[i, 1] = contact.away_x * knockback, contact.away_y * knockback
        out.push[i, up] += lift
        are_numbers = are_numbers and abs(knockback) + abs(lift) < math.inf and not math.isnan(damage)
    return are_numbers
