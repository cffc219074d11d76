"""Turns live hit spheres into Hit events."""

from dataclasses import dataclass, field

import numpy as np

from ecs_engine.components.combat import HitSphere, Team
from ecs_engine.components.placement import Transform
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit
from ecs_engine.systems.combat.contact import Sweeps, find_contacts
from ecs_engine.systems.combat.lineage import Lineage, Lineages
from ecs_engine.systems.combat.swings import Moment, moments
from ecs_engine.systems.combat.targets import TargetList, values_or
from ecs_engine.systems.shared.shape_sizes import step_moves, vectors


@dataclass
class Swings:
    """Whom the swings under way have hit. Spheres of one holder that come alive together are one swing."""

    tick: int = 0
    """Counts the moments at which some sphere came alive."""
    struck: Array = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    """Rows of (holder, the tick on which its swing began, target)."""


class HitSystem(System):
    """Reads HitSphere, Animator, markers, shapes, Team, Health and Invulnerability. Emits Hit."""

    phase = Phase.LATE

    def setup(self) -> None:
        store = store_of(self.world)
        self._spheres, self._teams, self._transforms = map(store.table, (HitSphere, Team, Transform))
        self._lineages, self._targets = Lineages(self.world), TargetList(self.world)
        self._found = np.zeros((64, 5))
        self._spared = np.zeros(0, np.intp)
        """The targets that a hit has made invulnerable in this step."""

    def process(self, dt: float) -> None:
        if not self._spheres.count:
            return
        lineage, swings = self._lineages.current(), self.world.resource(Swings)
        ticks = self._spheres["_swing"]
        self._spared = np.zeros(0, np.intp)
        # Only the first moment of a step includes its motion.
        elapsed = dt
        for moment, spoken_for in moments(self.world, lineage):
            sweeps = self._sweeps(lineage, moment, swings, elapsed) if len(moment.at) else None
            ticks[lineage.rows[spoken_for]] = 0
            if sweeps:
                ticks[lineage.rows[moment.at]] = sweeps.swings
                self._strike(lineage.rows[moment.at], sweeps, swings, elapsed)
            elapsed = 0
        if len(swings.struck):
            live = np.flatnonzero(ticks[lineage.rows])
            holders = store_of(self.world).entities[lineage.holders[live]]
            swings.struck = _under_way(swings.struck, holders, ticks[lineage.rows[live]])

    def _sweeps(self, lineage: Lineage, moment: Moment, swings: Swings, dt: float) -> Sweeps:
        spheres, rows, roots = self._spheres, lineage.rows[moment.at], lineage.roots[moment.at]
        radii = spheres["radius"][rows]
        require(spheres, "radius", rows, radii >= 0, "it must be 0 or more")
        ticks = spheres["_swing"][rows]
        goes_on = (
            (ticks != 0)
            & (spheres["_play"][rows] == moment.plays)
            & (spheres["_cycle"][rows] == moment.cycles)
        )
        swings.tick += not goes_on.all()
        bases = vectors(self._transforms, roots)
        reach = moment.points - bases
        is_swept = goes_on & (spheres["_flipped"][rows] == moment.flipped)
        if dt:
            bases -= step_moves(self.world, roots, np.flatnonzero(~lineage.root_has_shape[moment.at]), dt)
        starts = bases + np.where(is_swept[:, None], spheres["_reach"].take(rows, 0), reach)
        spheres["_centre"][rows], spheres["_reach"][rows] = moment.points, reach
        spheres["_flipped"][rows] = moment.flipped
        spheres["_play"][rows], spheres["_cycle"][rows] = moment.plays, moment.cycles
        if self.world.dimensions == 2:
            starts[:, 2] = moment.points[:, 2] = 0
        sides = self._sides(rows, lineage.holders[moment.at])
        return Sweeps(starts, moment.points, bases, radii, *sides, np.where(goes_on, ticks, swings.tick))

    def _sides(self, rows: Rows, holder_rows: Rows) -> tuple[Array, Array, Array]:
        """Holders, owners and teams. What outlives its named owner is its own, so that its hits still count."""
        holders = store_of(self.world).entities[holder_rows]
        teams, named = values_or(self._teams, "name", holder_rows, 0), self._spheres["owner"][rows]
        if not named.any():
            return holders, holders, teams
        owner_rows = np.maximum(self._transforms.find(named), self._teams.find(named))
        teams = np.where(teams, teams, values_or(self._teams, "name", owner_rows, 0))
        return holders, np.where(owner_rows >= 0, named, holders), teams

    def _strike(self, rows: Rows, sweeps: Sweeps, swings: Swings, dt: float) -> None:
        targets = self._targets.refresh()
        if not len(targets.entities):
            return
        placed = self._targets.place(dt, self._spared)
        while (count := find_contacts(sweeps, targets, placed, swings.struck, self._found)) > len(
            self._found
        ):
            self._found = np.zeros((2 * count, 5))
        if not count:
            return
        by, on = self._found[:count, :2].T.astype(np.intp)
        shielded = self._targets.become_invulnerable(on)
        spheres = store_of(self.world).entities[rows[by]]
        kept = _first_blows(spheres, sweeps.holders[by] * ~shielded, sweeps.swings[by] * ~shielded, on)
        by, on = by[kept], on[kept]
        self._spared = np.concatenate([self._spared, on[shielded[kept]]])
        struck = np.column_stack([sweeps.holders[by], sweeps.swings[by], targets.entities[on]])
        swings.struck = np.concatenate([swings.struck, struck])
        away = placed.centres[on] - placed.moves[on] - sweeps.bases[by]
        hits = {
            "attacker": sweeps.owners[by],
            "target": targets.entities[on],
            "damage": self._spheres["damage"][rows[by]],
            "position": self._found[kept, 2:],
            "push": self._pushes(rows[by], away, on),
        }
        log_of(self.world).emit_many(Hit, hits)

    def _pushes(self, rows: Rows, away: Array, on: Rows) -> Array:
        """Level with the ground, which in 2D is along x for a target that has Gravity."""
        require_finite(self._spheres, rows, "knockback", "lift")
        away[:, 2] = 0
        if self.world.dimensions == 2:
            away[self._targets.have_gravity(on), 1] = 0
        away[~away.any(axis=1), 0] = 1
        pushes: Array = away * (self._spheres["knockback"][rows] / np.hypot(away[:, 0], away[:, 1]))[:, None]
        pushes[:, self.world.dimensions - 1] += self._spheres["lift"][rows]
        return pushes


def _first_blows(spheres: Array, holders: Array, ticks: Array, targets: Array) -> Rows:
    """One contact for each swing and target, by the sphere spawned first; ordered by target."""
    order = np.lexsort((spheres, ticks, holders, targets))
    keys = np.array([targets, holders, ticks])[:, order]
    return order[np.concatenate([[True], (keys[:, 1:] != keys[:, :-1]).any(axis=0)])]


def _under_way(struck: Array, holders: Array, ticks: Array) -> Array:
    """The rows of `struck` whose holder and tick are among those given."""
    # Complex numbers sort as pairs, and hold whole numbers up to 2**53 exactly.
    live, keys = np.sort(holders + 1j * ticks), struck[:, 0] + 1j * struck[:, 1]
    kept: Array = struck[live.searchsorted(keys, "right") > live.searchsorted(keys)]
    return kept
