"""Columns, tables and events as arrays."""

import gc
import math
from dataclasses import dataclass

import esper
import numpy as np
import pytest

from ecs_engine import EntityError, System, World, component
from ecs_engine.components import Animator, Parent, Sprite, Transform, Velocity
from ecs_engine.systems import standard_systems
from ecs_engine.tables import Name, code_of, require_components


@dataclass(frozen=True)
class Scored:
    entity: int
    points: float
    reason: Name = "luck"


@pytest.mark.parametrize("gaps", [False, True])
def test_an_array_kept_past_its_block_refuses_writes(gaps):
    world = World()
    for i in range(4):
        world.spawn(Transform(), *[Velocity()][: not gaps or i % 2])
    with world.columns(Transform, Velocity) as (t, _):
        x = t.x
    with pytest.raises(ValueError, match="read-only"):
        x += 100


def test_a_nan_that_a_block_only_read_is_not_written_back():
    world = World()
    made = [world.spawn(Transform(math.nan), *[Velocity()][: i % 2]) for i in range(4)]
    with world.columns(Transform, Velocity) as (t, _):
        assert np.isnan(t.x).all()
        world.get(made[1], Transform).x = 0
    assert world.get(made[1], Transform).x == 0


def test_rows_freed_before_a_block_are_reused_in_it_and_those_freed_in_it_are_not():
    world, old = World(), []
    doomed = world.spawn(Transform())
    with world.columns(Transform) as (t,):
        x = t.x
        world.despawn(doomed)
        newcomer = world.spawn(Transform(5))
        x += 1
    assert world.get(newcomer, Transform).x == 5
    for _ in range(100):
        world.despawn_many(old)
        with world.columns(Transform):
            old = [world.spawn(Transform()) for _ in range(10)]
    assert len(world.row_entities) < 40


def test_name_and_colour_columns_compare_with_and_take_their_values():
    world = World()
    first, second = world.spawn_many(2, Sprite("a"), Animator(["idle", "run"]))
    with world.columns(Sprite, Animator) as (sprite, animator):
        assert ((animator.clip == "idle").tolist(), (animator.clip != "idle").tolist()) == ([1, 0], [0, 1])
        sprite.tint[animator.clip == "run"] = (255, 0, 0)
        animator.clip = "fall"
        assert animator.clip.values() == ["fall", "fall"]
        sprite.sheet = np.array([code_of("b"), code_of("c")])
    assert [world.get(e, Sprite).tint[:3] for e in (first, second)] == [(255, 255, 255), (255, 0, 0)]
    assert [world.get(e, Sprite).sheet for e in (first, second)] == ["b", "c"]


def test_a_table_is_read_only_until_a_write_is_declared():
    world = World()
    world.spawn(Velocity())
    entity = world.spawn(Transform(3))
    table = world.table(Transform)
    rows = table.find(np.array([1, entity, 99]))
    assert (rows.tolist(), table.has(rows).tolist()) == ([-1, 1, -1], [False, True, False])
    with pytest.raises(ValueError, match="read-only"):
        table["x"][1] = 4
    table.write(table.rows)["x"][table.rows] += 1
    assert table.component(1).x == 4
    with pytest.raises(KeyError, match="Did you mean 'rotation'"):
        table["rotaton"]
    with pytest.raises(IndexError):
        table.write(rows)
    with pytest.raises(EntityError, match=r"entity 2 has Transform.x = 4.0, but it must be odd"):
        table.require("x", table.rows, table["x"][table.rows] % 2 == 1, "it must be odd")
    with pytest.raises(EntityError, match="entity 2 has a Transform but no Velocity"):
        require_components(world, Transform, Velocity)


def test_despawning_many_takes_children_and_then_calls_handlers():
    world, seen = World(), []
    first, second, kept = world.spawn_many(3, Transform())
    child = world.spawn(Transform(), Parent(second))
    world.on_remove(Transform, lambda entity, _: seen.append((entity, len(world))))
    world.despawn_many([second, first, first, 99])
    assert (seen, world.alive(kept)) == ([(second, 1), (first, 1), (child, 1)], True)


def test_events_go_in_and_come_out_as_arrays_or_objects_alike():
    world, heard, points = World(), [], np.array([1.0, 2.0])
    world.on(Scored, heard.append)
    world.emit_many(Scored, entity=[4, 5], points=points)
    world.emit(Scored(6, 3, "skill"))
    points[:] = 0
    world.step()
    assert heard == world.events(Scored) == [Scored(4, 1), Scored(5, 2), Scored(6, 3, "skill")]
    scored = world.event_columns(Scored)
    assert (len(scored), scored.points[scored.reason == "luck"].tolist()) == (3, [1, 2])
    world.step()
    assert (len(world.event_columns(Scored)), world.event_columns(Scored).points.tolist()) == (0, [])


@pytest.mark.parametrize(
    "fields, error",
    [({"entity": [1]}, "points"), ({"entity": [1], "points": [1, 2]}, "one length")],
)
def test_events_with_a_missing_field_or_uneven_arrays_are_refused(fields, error):
    with pytest.raises((TypeError, ValueError), match=error):
        World().emit_many(Scored, **fields)


def test_a_subclass_of_a_built_in_component_is_refused_by_a_world_that_uses_the_built_in():
    @component
    class Anchor(Transform):
        weight: float = 1

    class Reader(System):
        def process(self, dt):
            self.world.query(Transform)

    with pytest.raises(EntityError, match="Anchor extends Transform"):
        World(standard_systems()).spawn(Anchor())
    world = World([Reader()])
    world.spawn(Anchor())
    with pytest.raises(EntityError, match="Anchor extends Transform"):
        world.step()


def test_entities_from_spawn_many_get_objects_only_when_someone_asks():
    world = World()
    before = sum(type(thing) is Velocity for thing in gc.get_objects())
    made = world.spawn_many(1000, Transform(), Velocity(np.arange(1000)))
    kept = world.get(made[7], Velocity)
    assert sum(type(thing) is Velocity for thing in gc.get_objects()) <= before + 1
    [(_, (looped,))] = [match for match in world.query(Velocity) if match[0] == made[8]]
    assert esper.try_component(made[8], Velocity) is looped
    world.despawn_many(made[:500])
    world.spawn_many(500, Velocity(-1))
    assert (kept.x, looped.x, esper.entity_exists(made[0]), esper.entity_exists(made[-1])) == (7, 8, 0, 1)
    assert list(esper.get_entities()) == world.entities(Velocity).tolist()


def test_raw_calls_change_entities_from_spawn_many():
    world = World()
    first, second, third = world.spawn_many(3, Transform(), Velocity())
    esper.delete_entity(first, immediate=True)
    esper.remove_component(second, Velocity)
    assert (esper.entity_exists(first), world.entities(Velocity).tolist()) == (False, [third])
    world.spawn_many(3, Transform())
    esper.clear_database()
    assert len(world) == 0
