"""Turns live hit spheres into Hit events."""

from dataclasses import dataclass, field

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.combat import HitSphere, Team
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array
from ecs_engine.core.names import code_of
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit
from ecs_engine.loaders.sheet import EVERY_FRAME
from ecs_engine.physics.shape_sizes import step_moves, vectors
from ecs_engine.spatial.poses import world_poses
from ecs_engine.systems.combat.contact import Blow, Sides, find_blows, keep_under_way
from ecs_engine.systems.combat.lineage import Lineage, require_workable
from ecs_engine.systems.combat.swings import (
    Cue,
    Memory,
    Places,
    Settings,
    Shown,
    Sweep,
    write_cues,
    write_sweeps,
)
from ecs_engine.systems.combat.targets import TargetList
from ecs_engine.systems.combat.tracks import Tracks

_SPRITE = "sheet", "frame", "pivot", "flip_x", "flip_y"
_ANIMATOR = "_sheet", "_playing", "_position", "_previous_position", "_plays", "_ended"
_MEMORY = "_swing", "_play", "_cycle", "_flipped", "_center", "_reach"


@dataclass
class Swings:
    """Whom the swings under way have hit. Spheres of one holder that come alive together are one swing."""

    tick: int = 0
    """The number of the latest swing."""
    struck: Array = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """Rows of (holder, swing, target)."""


class HitSystem(System):
    """Reads HitSphere, Animator, markers, shapes, Team, Health and Invulnerability. Emits Hit."""

    phase = Phase.LATE

    def setup(self) -> None:
        kinds = HitSphere, Team, Transform, Sprite, Animator
        self._spheres, self._teams, self._transforms, self._sprites, self._animators = map(
            store_of(self.world).table, kinds
        )
        self._lineage, self._tracks = Lineage(self.world), Tracks(self.world)
        self._targets = TargetList(self.world)
        self._cues, self._sweeps = np.zeros(0, Cue.dtype), np.zeros(0, Sweep.dtype)
        self._struck, self._blows = np.zeros((0, 3), np.int64), np.zeros(0, Blow.dtype)

    def process(self, dt: float) -> None:
        if not self._spheres.count:
            return
        self._lineage.refresh()
        swings = self.world.resource(Swings)
        if len(sweeps := self._sweep(swings)):
            self._strike(sweeps, swings)
        elif len(swings.struck):
            swings.struck = swings.struck[:0]

    def _cue(self) -> int:
        """Fill in the cues, and return how many moments they hold."""
        spheres, lineage, tracks = self._spheres.columns, self._lineage.records, self._tracks
        if len(self._cues) != len(lineage):
            self._cues = np.zeros(len(lineage), Cue.dtype)
        tracks.refresh(len(lineage))
        frames = spheres["frames"].view(np.int64)
        settings = Settings(spheres["radius"], spheres["marker"], spheres["clip"], frames, spheres["active"])
        shown = Shown(*map(self._sprites.__getitem__, _SPRITE), *map(self._animators.__getitem__, _ANIMATOR))
        every_frame = code_of(EVERY_FRAME)
        while (total := write_cues(lineage, settings, shown, tracks.records, every_frame, self._cues)) < 0:
            line, cue = lineage[-1 - total], self._cues[-1 - total]
            require_workable(self.world, line)
            tracks.add(line.performer, cue.clip_name, spheres["marker"][line.row])
        return total

    def _sweep(self, swings: Swings) -> Array:
        world, lineage, tracks = self.world, self._lineage, self._tracks
        moments = self._cue()
        if not moments:
            self._spheres["_swing"][lineage.rows] = 0
            return self._sweeps[:0]
        if moments > len(self._sweeps):
            self._sweeps = np.zeros(2 * moments, Sweep.dtype)
        anchors = self._cues["anchor"].copy()
        poses = np.array([*world_poses(world, anchors), self._transforms["scale_y"][anchors]])
        places = Places(poses, vectors(self._transforms, lineage.roots), step_moves(world, lineage.roots))
        count = write_sweeps(
            lineage.records,
            self._cues,
            self._spheres["frames"],
            tracks.records,
            tracks.places,
            places,
            Memory(*map(self._spheres.__getitem__, _MEMORY)),
            swings.tick,
            world.dimensions == 3,
            self._sweeps,
        )
        swings.tick = int(self._sweeps["swing"][:count].max(initial=swings.tick))
        return self._sweeps[:count]

    def _sides(self) -> Sides:
        """What outlives its named owner is its own, so that its hits still count."""
        lineage, names = self._lineage, self._teams["name"]
        teams, owners = (
            names.take(lineage.holder_rows, mode="clip") * lineage.holder_has_team,
            lineage.holders,
        )
        named = self._spheres["owner"][lineage.rows]
        if named.any():
            team_rows = self._teams.find(named)
            teams = np.where((teams == 0) & (team_rows >= 0), names[team_rows], teams)
            owners = np.where(np.maximum(self._transforms.find(named), team_rows) >= 0, named, owners)
        return Sides(self._spheres["radius"][lineage.rows], lineage.holders, owners, teams)

    def _strike(self, sweeps: Array, swings: Swings) -> None:
        sides, count = self._sides(), -1
        while count < 0:
            if len(swings.struck) <= len(self._struck):
                listed = keep_under_way(swings.struck, sweeps, sides.holders, self._struck)
                count = find_blows(sweeps, sides, self._targets.placed(), self._struck, listed, self._blows)
            if count < 0:
                room = 2 * len(self._struck) + 16
                self._struck, self._blows = np.zeros((room, 3), np.int64), np.zeros(room, Blow.dtype)
        swings.struck = self._struck[: listed + count].copy()
        if count:
            self._emit(self._blows[:count], sides)

    def _emit(self, blows: Array, sides: Sides) -> None:
        spheres, order = self._spheres, blows["target"].argsort(kind="stable")
        by = blows["sphere"][order]
        rows = self._lineage.rows[by]
        pushes, knockback = np.zeros((3, len(rows))), spheres["knockback"][rows]
        pushes[0], pushes[1] = blows["away_x"][order] * knockback, blows["away_y"][order] * knockback
        pushes[self.world.dimensions - 1] += spheres["lift"][rows]
        if not np.isfinite(pushes.sum()):
            require_finite(spheres, rows, "knockback", "lift")
        damage = spheres["damage"][rows]
        require(spheres, "damage", rows, ~np.isnan(damage), "it must be a number")
        hits = {
            "attacker": sides.owners[by],
            "target": blows["target"][order],
            "damage": damage,
            "position": np.array([blows["x"], blows["y"], blows["z"]]).T[order],
            "push": pushes.T.copy(),
        }
        log_of(self.world).emit_many(Hit, hits)
