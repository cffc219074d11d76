"""The horde demo at the height of its night: 2,000 monsters, the King, every spell, the light and the HUD."""

from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks.frames import prepare
from benchmarks.report import Row, Study, marked, milliseconds
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled
from ecs_engine import Renderer, World
from ecs_engine.components import Health, HitSphere
from ecs_engine.demos import horde
from ecs_engine.demos.horde.king import KING_COMES, King
from ecs_engine.demos.horde.monsters import Monster
from ecs_engine.demos.horde.upgrades import TOP_RANK, UPGRADES
from ecs_engine.demos.horde.witch import Vigil
from ecs_engine.demos.screens import new_world
from ecs_engine.systems import RenderSystem

GOAL = 1 / 180
"""Seconds: a third of a frame."""

GATHERING = 500
"""Steps in which the crowd comes up to its size and closes in."""


def late_night() -> World:
    world = new_world()
    horde.build(world)
    vigil = world.resource(Vigil)
    vigil.ranks, vigil.level = dict.fromkeys(UPGRADES, TOP_RANK), 99
    vigil.time = KING_COMES - 5
    for _ in range(GATHERING):
        play(world)
        world.step()
    return world


def play(world: World) -> None:
    """The demo's bot steers. Neither the witch nor the King may fall."""
    horde.bot(world)
    for entity in (world.resource(Vigil).witch, *world.entities(King)):
        health = world.get(entity, Health)
        health.current = health.maximum


def draw_nothing() -> None:
    """Light and effects clear and draw whole pictures, a GPU's work too. This lasts as long as the worker."""
    from ecs_engine.graphics.gl.api import gl

    idle: dict[str, Any] = dict.fromkeys(
        ("glClear", "glDrawArrays", "glDrawArraysInstanced"), lambda *_: None
    )
    patch.multiple(gl, **idle).start()


def frames(drawn: bool) -> Trial:
    world, counts = late_night(), []
    if drawn:
        world.add_system(RenderSystem(Renderer.offscreen(480, 270, backend="gl")))
        draw_nothing()

    def step() -> None:
        world.step()
        if drawn:
            prepare(world, 0.5)

    def before() -> None:
        play(world)
        counts.append((len(world.table(Monster)), len(world.table(HitSphere))))

    def outcome() -> tuple[float, ...]:
        """The usual numbers of monsters and of shots, and the kills."""
        return *map(median, zip(*counts, strict=True)), world.resource(Vigil).kills

    return Trial(step, outcome, before)


def rows(effort: float) -> list[Row]:
    step, both = alternate([(Side(frames), {"drawn": drawn}) for drawn in (False, True)], scaled(900, effort))
    monsters, shots, kills = both.outcome
    assert both.outcome == step.outcome, "drawing changed the game"
    assert monsters > 1900 and shots > 100 and kills > 100, (
        f"{monsters} monsters, {shots} shots, {kills} kills"
    )
    frame = marked(milliseconds(both.seconds), holds=median(both.seconds) <= GOAL)
    return [
        (
            f"{monsters:,.0f} monsters, {shots:.0f} shots",
            milliseconds(step.seconds),
            frame,
            f"{GOAL * 1000:.1f}",
        )
    ]


HORDE_DEMO = Study("horde-demo", ("The horde demo", "Step, ms", "Step and prepare, ms", "Goal, ms"), rows)
