from dataclasses import dataclass

import pytest

from ecs_engine.app.inspector.history import MAX_CLOSED_ENTITIES, SPAN, History
from ecs_engine.app.inspector.picking import entities_at, screen_box
from ecs_engine.app.inspector.report import describe_entity
from ecs_engine.app.replay import Replay, write_replay
from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB, Capsule, Polygon
from ecs_engine.components.sprite import Pivot, ScreenAnchor, Sprite
from ecs_engine.components.text import Text
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.passes import DrawPass
from tests.app.scenes import Pawn, level


@pytest.fixture(autouse=True)
def snapshots_cost_nothing(monkeypatch):
    monkeypatch.setattr("ecs_engine.app.inspector.history.perf_counter", lambda: 0.0)


def written(desk):
    return "\n".join(text.text for _, (text,) in desk.live.overlay().query(Text))


def test_pause_step_and_rewind(sit):
    desk = sit(level())
    pawn = desk.world.get(1, Pawn)
    desk.key("d")
    desk.tap("f1")
    desk.frames(4)
    desk.tap("backslash")
    desk.frames(5)
    assert pawn.x == 10
    desk.tap("rightbracket")
    assert pawn.x == 12
    desk.tap("leftbracket", "leftbracket", "leftbracket")
    assert pawn.x == 6
    assert "PAUSED" in written(desk)
    desk.tap("f1")
    assert pawn.x == 8


def test_holding_rewind_reaches_what_happened_before_the_inspector_opened(sit):
    desk = sit(level())
    desk.key("d")
    desk.frames(24, rate=12)
    desk.tap("f1")
    desk.key("leftbracket")
    desk.frames(40)
    assert (desk.world.steps, desk.world.get(1, Pawn).x) == (1, 0)


def test_history_keeps_a_few_seconds_and_none_of_a_crowd_while_closed():
    world, history = World(), History()
    for _ in range(20):
        world.step(0.5)
        history.remember(world, watched=False)
    assert history.seconds(world) == SPAN
    world.spawn_many(MAX_CLOSED_ENTITIES + 1, Pawn())
    for _ in range(11):
        world.step(0.5)
        history.remember(world, watched=False)
    assert history.seconds(world) == 0


def test_a_recording_survives_the_inspector(sit, play, tmp_path, capsys):
    desk = sit(level(), recording=(replay := Replay("Game", (480, 270), 60)))
    desk.key("d")
    desk.tap("space", "f1", "backslash", "space", "rightbracket", "leftbracket", "rightbracket", "f2")
    desk.click(100, 100)
    assert "No rewind while recording" in written(desk)
    desk.tap("f1", "z")
    write_replay(tmp_path / "run.replay", replay)
    assert play(level(), "--replay", tmp_path / "run.replay").world.get(1, Pawn) == desk.world.get(1, Pawn)
    assert "identically" in capsys.readouterr().out


@pytest.mark.parametrize("backend", ["gl", "software"])
def test_a_click_shows_an_entity_live_and_does_not_reach_the_game(sit, backend):
    desk = sit(level(), backend)
    desk.world.add(1, Transform(100, 20))
    desk.key("d")
    desk.tap("f1")
    desk.click(100, 160)
    assert "Pawn x=4 jumps=0 clicked_at=0" in written(desk)
    desk.frames()
    assert all(part in written(desk) for part in ("Pawn x=6", "Entities: 1,", "Draw calls: 0", "Rule", " ms"))
    assert desk.renderer.pixels()[:20, :100, :3].max() > 200
    desk.world.despawn(1)
    assert "Entity 1 is gone" in written(desk)


def test_closed_it_times_nothing_and_leaves_its_keys_to_the_game(sit):
    desk = sit(World())
    desk.tap("f1", "f1", "tab")
    assert (desk.world._schedule.timings, desk.live.overlay(), desk.world.input.pressed("key:tab")) == (
        None,
        None,
        True,
    )


def test_function_keys_toggle_draw_passes_in_every_scene(sit):
    desk = sit(World())
    desk.tap("f2", "f10")
    desk.world.scenes.switch(World)
    desk.frames()
    assert desk.world.resource(Drawing).passes == DrawPass.TILES | DrawPass.ENTITIES | DrawPass.SHAPES
    desk.tap("f2", "f10")
    assert desk.world.resource(Drawing).passes == DrawPass.GAME


def test_without_debug_the_function_keys_are_the_games(sit):
    desk = sit(World(), debug=False)
    desk.key("f1")
    desk.frames()
    assert (desk.live.overlay(), desk.world.input.pressed("key:f1")) == (None, True)


def test_picking_prefers_the_small_and_follows_pivots_flips_and_anchors(ecs_sandbox):
    world = ecs_sandbox([])
    world.add_sheet("hero", 1, size=(20, 40))
    floor = world.spawn(Transform(100, 50), AABB(200, 100))
    hero = world.spawn(Transform(100, 50), Sprite("hero", pivot=Pivot.BOTTOM_LEFT, flip_x=True))
    heart = world.spawn(Transform(10, -30), Sprite("hero"), ScreenAnchor(Pivot.TOP_LEFT))
    pill = world.spawn(Transform(300, 50), Capsule(5, 20, offset=(0, 10)))
    ramp = world.spawn(Transform(400, 50), Polygon([(-10, -10), (30, -10), (30, 20)]))
    assert entities_at(world, 85, 80) == [hero, floor]
    assert entities_at(world, 115, 80) == [floor]
    assert entities_at(world, 5, 250) == [heart]
    assert (screen_box(world, pill), screen_box(world, ramp)) == ((295, 45, 305, 75), (390, 40, 430, 70))
    world.get(pill, Capsule).oriented, world.get(pill, Transform).rotation = True, 90
    assert screen_box(world, pill) == (275, 45, 305, 55)
    assert entities_at(World(), 0, 0) == []


def test_picking_looks_through_the_view_under_the_mouse():
    world = World()
    world.spawn(Transform(5000, 0), Camera())
    inset = world.spawn(Transform(9000, 0), Camera(2, viewport=(300, 100, 100, 100)))
    seen, covered = (world.spawn(Transform(*at), AABB(10, 10)) for at in ((9010, 0), (5130, 15)))
    assert screen_box(world, covered) == screen_box(world, covered, seen) == (365, 145, 375, 155)
    assert entities_at(world, 370, 150) == [seen]
    assert screen_box(world, seen, inset) == (360, 140, 380, 160)


def test_any_kind_of_component_is_described():
    @dataclass
    class Bag:
        items: list

    class Plain:
        def __init__(self):
            self.mood, self._secret = "calm", 1

    world = World()
    entity = world.spawn(Bag(list(range(1000))), Plain(), "a tag")
    assert describe_entity(world, entity)[1:] == [
        "▶ Bag items=[0, 1, 2, 3, 4, 5, ...]",
        "▶ Plain mood='calm'",
        "▶ str",
    ]
