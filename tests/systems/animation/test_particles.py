import math

import numpy as np
import pytest

from ecs_engine.animation import particles
from ecs_engine.animation.particles import AGE, Particles, burst
from ecs_engine.components.particles import Emitter, ParticleEffect
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.systems.animation.particles import ParticleSystem
from ecs_engine.testing import Sandbox

SPRAY = ParticleEffect(life=(0.5, 1), speed=(10, 90), gravity=(0, -50), colors=((255, 0, 0), (0, 0, 255)))


@pytest.fixture
def world():
    with Sandbox([ParticleSystem()]) as world:
        yield world


def places(world):
    return np.hstack([swarm.positions(swarm.columns[AGE]) for swarm in world.resource(Particles).swarms]).T


def test_burst_gives_off_its_count_at_each_of_many_points():
    one, many = Sandbox(), Sandbox()
    effect, points = ParticleEffect(speed=0), [(1, 2), (30, 40), (5, 6)]
    for point in points:
        burst(one, effect, 2, point)
    burst(many, effect, 2, np.array(points))
    burst(many, effect, 2, np.zeros((0, 2)))
    [expected], [swarm] = one.resource(Particles).swarms, many.resource(Particles).swarms
    assert swarm.columns.shape[1] == 6 and np.array_equal(swarm.columns, expected.columns)


def test_burst_makes_no_entities_and_is_gone_at_the_end_of_its_life(world):
    burst(world, ParticleEffect(life=0.5), 100, (0, 0))
    world.run(29)
    assert (len(world.resource(Particles)), len(world)) == (100, 0)
    world.run(1)
    assert world.resource(Particles).swarms == []


@pytest.mark.parametrize("rate", [1, 30, 144])
def test_stream_is_evenly_spaced_at_any_step(rate):
    with Sandbox([ParticleSystem()], dt=1 / rate) as world:
        world.spawn(Transform(), Emitter(ParticleEffect(life=5, speed=100, angle=0), 10))
        world.run(rate)
        assert places(world)[:, 0] == pytest.approx(range(90, -1, -10), abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"angle": 0, "gravity": (0, -20)}, (11, -8, 3)),
        ({"angle": 90, "pitch": 30, "gravity": (0, 0, -4)}, (1, 2 + 5 * math.sqrt(3), 6)),
        ({"angle": 0, "drag": 1, "gravity": (0, -1)}, (11 - 10 / math.e, 2 - 1 / math.e, 3)),
    ],
)
def test_path_after_one_second(world, settings, expected):
    burst(world, ParticleEffect(life=2, speed=10, **settings), 1, (1, 2, 3))
    world.run(60)
    assert places(world)[0] == pytest.approx(expected)


def test_ranges_and_area_are_filled_and_never_left(world):
    burst(world, ParticleEffect(speed=0, area=(20, 4)), 500, (0, 0), rotation=90)
    assert np.abs(places(world)).max(axis=0) == pytest.approx([2, 10, 0], abs=0.1)
    world.resource(Particles).swarms.clear()
    burst(world, ParticleEffect(life=2, speed=(10, 20), angle=(30, 60)), 500, (0, 0))
    world.run(60)
    x, y, _ = places(world).T
    assert (np.hypot(x, y).min(), np.hypot(x, y).max()) == pytest.approx((10, 20), abs=0.2)
    assert np.degrees(np.sort(np.arctan2(y, x))[[0, -1]]) == pytest.approx((30, 60), abs=0.5)


def test_child_emitter_aims_with_its_parent_and_its_particles_outlive_it(world):
    ship = world.spawn(Transform(100, 0, rotation=90))
    world.spawn(Transform(x=5), Parent(ship), Emitter(ParticleEffect(speed=60, angle=0), 60))
    world.run(1)
    world.despawn(ship)
    world.run(10)
    assert places(world)[0] == pytest.approx((100, 15, 0))


def test_inactive_emitter_saves_nothing_up(world):
    emitter = world.get(world.spawn(Transform(), Emitter(SPRAY, 60, active=False)), Emitter)
    world.run(60)
    emitter.active = True
    world.run(2)
    assert len(world.resource(Particles)) == 2


def test_assigned_effect_is_used_and_equal_effects_share_a_swarm(world):
    emitter = world.get(world.spawn(Transform(), Emitter(SPRAY, 60)), Emitter)
    world.run(1)
    emitter.effect = ParticleEffect(speed=[1, 2])
    burst(world, ParticleEffect(speed=(1.0, 2.0)), 1, (0, 0))
    world.run(1)
    assert [swarm.columns.shape[1] for swarm in world.resource(Particles).swarms] == [1, 2]


def test_particles_leave_the_games_randomness_alone(world):
    burst(world, SPRAY, 10, (0, 0))
    assert world.random.random() == np.random.default_rng(0).random()


def test_wild_rate_is_capped(world, monkeypatch):
    monkeypatch.setattr(particles, "MAX_PARTICLES", 100)
    monkeypatch.setattr("ecs_engine.systems.animation.particles.MAX_PARTICLES", 100)
    world.spawn(Transform(), Emitter(SPRAY, 1e30))
    world.run(3)
    assert len(world.resource(Particles)) == 100


def test_snapshots_and_saves_continue_the_same(world, tmp_path):
    world.spawn(Transform(), Emitter(SPRAY, 45))
    world.run(20)
    snapshot = world.snapshot()
    world.save(tmp_path / "game.save")
    world.run(30)
    expected = places(world).tolist(), world.state_hash()
    for go_back in (lambda: world.restore(snapshot), lambda: world.load(tmp_path / "game.save")):
        go_back()
        world.run(30)
        assert (places(world).tolist(), world.state_hash()) == expected


@pytest.mark.parametrize(
    "settings",
    [
        {"life": 0},
        {"speed": (1, 2, 3)},
        {"angle": math.nan},
        {"gravity": -980},
        {"drag": -1},
        {"clip": "puff"},
    ]
    + [{"colors": colors} for colors in ((255, 0, 0), (), ((300, 0, 0),))],
)
def test_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=f"ParticleEffect.{next(iter(settings))} is"):
        ParticleEffect(**settings)


@pytest.mark.parametrize("emitter", [Emitter(SPRAY, -1), Emitter("spark.png", 1)])
def test_bad_emitter_is_named(world, emitter):
    world.spawn(Transform(), emitter)
    with pytest.raises(EntityError, match="entity 1 has Emitter"):
        world.run(1)


@pytest.mark.parametrize("position", [5, (1,), (1, 2, 3, 4), (math.nan, 0)])
def test_burst_needs_a_point(world, position):
    with pytest.raises(ValueError, match="burst needs a finite"):
        burst(world, SPRAY, 1, position)
