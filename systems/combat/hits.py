"""Turns live hit spheres into Hit events."""

import numpy as np

from ecs_engine.animation.clips import clip_library
from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import Health, HitSphere, Invulnerability, Team
from ecs_engine.components.placement import Gravity, Transform
from ecs_engine.components.shapes import Capsule
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.system import Phase, System
from ecs_engine.events.combat import Hit
from ecs_engine.loaders.sheet import EVERY_FRAME
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.displacement import displacements_of
from ecs_engine.spatial.poses import poses_by_row
from ecs_engine.systems.combat.contact import Attacks, Contact, Contacts, Targets, find_contacts
from ecs_engine.systems.combat.spheres import SphereMounts, Spheres
from ecs_engine.systems.combat.struck import Swings, new_hits
from ecs_engine.systems.combat.swings import (
    Animation,
    Animators,
    Playback,
    Playbacks,
    SphereSweep,
    SphereSweeps,
    Sprites,
    WorldSpace,
    list_playbacks,
    sweep_spheres,
)
from ecs_engine.tables import code_of

_TARGET_PARTS = Health, Team, Invulnerability, Gravity


class HitSystem(System):
    """Reads HitSphere, Animator, markers, shapes, Team, Health and Invulnerability. Emits Hit."""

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
        self._contacts = Contact.zeros(16)

    def process(self, dt: float) -> None:
        if not len(self._spheres):
            return
        world, swings = self.world, self.world.resource(Swings)
        self._mounts.update()
        playbacks, animation = self._playbacks()
        sweeps = np.empty(playbacks["frames"].sum(), SphereSweep.dtype)
        if len(playbacks):
            space = WorldSpace(poses_by_row(world), self._transforms["scale_y"], displacements_of(world))
            spheres, mounts = self._spheres.write_as(Spheres, playbacks["row"]), self._mounts.records
            count, swings.tick = sweep_spheres(
                playbacks, mounts, spheres, animation, space, swings.tick, sweeps
            )
            if count:
                return self._strike(self._attacks(sweeps[:count]), space, swings)
        swings.struck = swings.struck[:0]

    def _playbacks(self) -> tuple[Playbacks, Animation]:
        """The spheres that may be live, or were. It loads the clips that they need."""
        table, mounts, library = self._spheres, self._mounts.records, clip_library(self.world)
        columns = self._sprites.read_as(Sprites), self._animators.read_as(Animators)
        spheres, frames = table.read_as(Spheres), table["frames"].view(np.int64)
        found = np.empty(len(table), Playback.dtype)
        while True:
            clips = library.index, library.clips, library.slots, library.markers
            animation = Animation(*columns, *clips, self._every_frame)
            count, stopped = list_playbacks(table.rows, mounts, spheres, frames, animation, found)
            if not stopped:
                return found[:count], animation
            self._mounts.require_workable(found[count].row)
            rows = mounts["sprite"][[found[count].row]]
            library.find_clips(self.world, rows, self._sprites["sheet"][rows], found[count].clip_name)

    def _attacks(self, sweeps: SphereSweeps) -> Attacks:
        """Give each sweep its attacker and team. A sphere that outlives its named owner is its own."""
        rows, attackers, names = sweeps["row"], sweeps["fighter"].copy(), self._teams["name"]
        fighters, owners = self._mounts.records["fighter"][rows], self._spheres["owner"][rows]
        teams = names.take(fighters, mode="clip") * self._teams.has(fighters)
        if np.count_nonzero(owners):
            owner_rows = self.world.rows_of(owners)
            has_team = self._teams.has(owner_rows)
            teams = np.where((teams == 0) & has_team, names.take(owner_rows, mode="clip"), teams)
            attackers = np.where(has_team | self._transforms.has(owner_rows), owners, attackers)
        return Attacks(sweeps, self._spheres["radius"][rows], attackers, teams)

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

    def _strike(self, attacks: Attacks, space: WorldSpace, swings: Swings) -> None:
        colliders, targets = collision_world_of(self.world).after_motion(), self._targets()
        while (count := find_contacts(attacks, targets, colliders, space, self._contacts)) >= len(
            self._contacts
        ):
            self._contacts = Contact.zeros(2 * count)
        if count or len(swings.struck):
            hits = new_hits(swings, attacks.sweeps, self._contacts[:count])
            if len(hits):
                self._emit(hits.take(hits["target"].argsort(kind="stable")), attacks)

    def _emit(self, hits: Contacts, attacks: Attacks) -> None:
        spheres, rows = self._spheres, attacks.sweeps["row"][hits["sweep"]]
        pushes, knockback, damage = (
            np.zeros((3, len(rows))),
            spheres["knockback"][rows],
            spheres["damage"][rows],
        )
        pushes[0], pushes[1] = hits["away_x"] * knockback, hits["away_y"] * knockback
        pushes[self.world.dimensions - 1] += spheres["lift"][rows]
        if not np.isfinite(pushes.sum()):
            spheres.require_finite(rows, "knockback", "lift")
        spheres.require("damage", rows, ~np.isnan(damage), "it must be a number")
        attackers, positions = attacks.attackers[hits["sweep"]], np.array([hits["x"], hits["y"], hits["z"]]).T
        self.world.emit_many(
            Hit, attacker=attackers, target=hits["target"], damage=damage, position=positions, push=pushes.T
        )
