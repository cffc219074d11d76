"""A frame costs what changed, and shows what a new renderer would."""

import numpy as np
import pytest

from ecs_engine import Drawing, DrawPass
from ecs_engine.components import (
    Bar,
    Blend,
    Camera,
    Hidden,
    Parallax,
    Parent,
    Pivot,
    ScreenAnchor,
    Sprite,
    SpriteSize,
    Text,
    Transform,
    YSort,
)
from ecs_engine.graphics import pool
from ecs_engine.systems.render import pooled, sprites
from tests.drawing import RED, solid

LOOKS = {"sprite": lambda: Sprite("a"), "text": lambda: Text("H"), "bar": lambda: Bar(4, 4)}
only_gl = pytest.mark.parametrize("backend", ["gl"])


@pytest.fixture
def work(monkeypatch):
    """The number of rows in each edit and each placing, and "sort" for each sorting of a whole order."""
    done, keep, split, sort = [], pooled._keep_owners, pooled._split, pool.sort
    monkeypatch.setattr(pooled, "_keep_owners", lambda *args: done.append(len(args[1])) or keep(*args))
    monkeypatch.setattr(pooled, "_split", lambda *args: done.append(len(args[-1])) or split(*args))
    monkeypatch.setattr(pool, "sort", lambda *args: done.append("sort") or sort(*args))
    return done


@only_gl
@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_one_change_in_a_large_world_costs_that_one(stage, work, look):
    s, camera = stage(), Transform()
    world = s.world
    s.sheet("a", solid(2, 2))
    world.spawn(camera, Camera())
    entities = world.spawn_many(3000, Transform(), look())
    world.spawn(Transform(), ScreenAnchor(), look())
    world.despawn(entities[-1])
    s.draw()
    whole, own = s.renderer.uploaded_bytes, world.get(entities[1500], type(look()))
    for change in (
        lambda: setattr(camera, "x", 9),
        lambda: setattr(own, "alpha", 0.5),
        lambda: setattr(own, "visible", False),
        lambda: setattr(world.get(entities[7], Transform), "x", 3),
        lambda: world.despawn(entities[0]),
        lambda: world.spawn(Transform(), look()),
        lambda: world.add(entities[-9], ScreenAnchor()),
    ):
        work.clear()
        change()
        world.step()
        s.draw(0.5)
        assert set(work) <= {1, 2, 3}
        assert s.renderer.uploaded_bytes < whole / 10


@only_gl
def test_one_translucent_sprite_in_3d_is_sorted_alone(stage, work):
    s = stage(dimensions=3)
    ys = np.random.default_rng(0).uniform(-99, 99, 3000)
    ghosts = s.world.spawn_many(3000, Transform(0, ys), Sprite(s.sheet("a", solid(1, 1)), alpha=0.5))
    s.draw()
    whole = s.renderer.uploaded_bytes
    work.clear()
    s.world.get(ghosts[5], Transform).y += 50
    s.world.get(ghosts[6], Sprite).alpha = 1
    s.draw()
    assert set(work) <= {1, 2, 3}
    assert s.renderer.uploaded_bytes < whole / 10


@only_gl
@pytest.mark.parametrize("snap", [False, True])
def test_a_sprite_that_only_slides_is_drawn_where_one_on_a_parent_is(stage, snap, monkeypatch):
    monkeypatch.setattr(sprites, "MANY", 1)
    pictures = []
    for carried in (False, True):
        s = stage()
        s.world.spawn(Transform(), Camera(pixel_snap=snap, zoom=4))
        parent = [Parent(s.world.spawn(Transform()))] if carried else []
        s.world.spawn(place := Transform(), Sprite(s.sheet("a", solid(2, 1))), *parent)
        for step in range(8):
            s.world.step()
            place.x, place.y, place.rotation = step * 0.7, -step * 0.4, 90 * (step == 4)
            pictures.append(s.draw(0.25))
    assert np.array_equal(pictures[:8], pictures[8:])


@only_gl
def test_a_stream_of_shots_under_other_sprites_seldom_sorts_the_world(stage, work):
    s, shots = stage(), []
    s.world.spawn_many(2000, Transform(), Sprite(s.sheet("a", solid(1, 1)), layer=1))
    for _ in range(300):
        shots.append(s.world.spawn(Transform(), Sprite("a")))
        if len(shots) > 20:
            s.world.despawn(shots.pop(0))
        s.world.render()
    assert work.count("sort") <= 4


@only_gl
@pytest.mark.parametrize("dimensions", [2, 3])
def test_any_history_of_changes_draws_as_a_new_renderer_would(stage, dimensions, monkeypatch):
    monkeypatch.setattr(sprites, "MANY", 1)
    s, random = stage(dimensions=dimensions), np.random.default_rng(2)
    world, picture = s.world, random.integers(256, size=(6, 6, 4), dtype=np.uint8)
    s.sheet("a", picture)
    eye = world.spawn(Transform(), Camera())
    snapshot = world.snapshot()

    def pick(values):
        return values[random.integers(len(values))]

    def spawn():
        return world.spawn(Transform(*random.integers(-20, 20, 3)), pick([*LOOKS.values()])())

    def change(entity, look):
        match random.integers(16):
            case 0:
                world.despawn(entity)
            case 1:
                world.add(entity, ScreenAnchor(pick(list(Pivot))))
            case 2:
                world.add(spawn(), Parent(entity))
            case 3:
                world.add(entity, Parallax(0.5, 0))
            case 4:
                for kind in (ScreenAnchor, Parallax, Parent, Hidden, YSort, SpriteSize, type(look)):
                    if world.try_get(entity, kind) and random.integers(2):
                        world.remove(entity, kind)
            case 5:
                world.get(entity, Transform).rotation += 90
            case 6:
                look.layer = random.integers(-2, 2)
            case 7:
                look.visible = not look.visible
            case 8:
                look.alpha = pick([0.5, 1])
            case 9:
                look.pivot = pick(list(Pivot))
            case 10:
                world.add(entity, pick([Hidden(), YSort(), YSort(-5)]))
            case 11:
                world.add(
                    entity, SpriteSize(*random.integers(16, size=2), border=2, repeat=pick([False, True]))
                )
            case 12:
                world.get(entity, Transform).y += random.integers(-6, 7)
            case _ if isinstance(look, Text):
                look.text, look.shadow = pick(["", "ab", "a\nlonger"]), pick([None, RED])
            case _ if isinstance(look, Sprite):
                look.flip_x, look.face_camera = random.integers(2, size=2) == 1
                look.blend, look.flash = pick(list(Blend)), pick([0, 0.5])
            case _:
                look.value = random.random()

    for frame in range(1, 121):
        spawn()
        for kind in (Sprite, Text, Bar):
            for entity, (look,) in world.query(kind):
                if random.random() < 0.1:
                    change(entity, look)
        place = world.get(eye, Transform)
        place.x, place.rotation = random.integers(8), 90 * (frame // 7)
        world.resource(Drawing).passes = DrawPass.TILES if frame % 23 == 0 else DrawPass.GAME
        if frame == 50:
            snapshot = world.snapshot()
        if frame == 85:
            world.restore(snapshot)
        drawn = s.draw()
        if frame % 10 == 0:
            new = stage(dimensions=dimensions, assets=world.assets)
            new.world.restore(world.snapshot())
            assert np.array_equal(drawn, new.draw()), frame
