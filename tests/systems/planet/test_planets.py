import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ecs_engine import World
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.planet import Interactable, KeepOnTop, Planet, Polar, Spin, Walker, WalkTo
from ecs_engine.core.errors import EntityError
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.events.planet import Interacted
from ecs_engine.spatial.coordinates import to_world, world_position
from ecs_engine.spatial.teleports import Teleports
from ecs_engine.systems.planet import ground
from ecs_engine.systems.planet.ground import ground_distance
from ecs_engine.systems.planet.polar import PolarSystem
from ecs_engine.systems.planet.turning import TurningSystem
from ecs_engine.systems.planet.walker import WalkerSystem, nearest_interactable
from ecs_engine.testing import Sandbox

DEGREE_A_PIXEL = 180 / math.pi
"""The radius at which a pixel of ground is a degree."""
HILLS = (0, 20, 0, -10)


def planet_systems():
    return [WalkerSystem(), PolarSystem(), TurningSystem()]


@pytest.fixture
def world():
    with Sandbox(planet_systems()) as world:
        yield world


def stand(world, planet, angle, *components):
    return world.spawn(Parent(planet), Polar(angle, ground_distance(world, planet, angle)), *components)


def lone_walker(world, angle=90, radius=DEGREE_A_PIXEL, heights=(), **walker):
    planet = world.spawn(Transform(), Planet(radius, heights))
    return planet, stand(world, planet, angle, Walker(**walker))


@pytest.mark.parametrize(
    ("angle", "place", "above"),
    [(0, (100, 0), (110, 0)), (90, (0, 100), (0, 110)), (540, (-100, 0), (-110, 0))],
)
def test_polar_counts_from_x_and_points_its_up_outward(world, angle, place, above):
    entity = world.spawn(Transform(), Polar(0, 0))
    world.get(entity, Polar).angle, world.get(entity, Polar).distance = angle, 100
    world.step()
    assert world_position(world, entity) == approx(place)
    assert to_world(world, entity, (0, 10)) == approx(above)


def test_newcomer_is_in_place_before_any_step_and_is_not_drawn_flying_there(world):
    teleported = []
    world.resource(Teleports).listeners.append(teleported.append)
    planet = world.spawn(Transform(500, 0, rotation=90), Planet(100))
    bare, placed = stand(world, planet, 0), stand(world, planet, 90, Transform(scale_x=-2))
    assert world_position(world, bare) == approx((500, 100))
    assert world_position(world, placed) == approx((400, 0))
    assert world.get(placed, Transform).scale_x == -2
    assert teleported == [placed]


def test_ground_slopes_evenly_between_heights_and_across_the_seam(world):
    planet = world.spawn(Transform(), Planet(100, np.array(HILLS)))
    angles = np.array([0, 45, 90, 270, 315, 360, -45, -1e-20])
    assert ground_distance(world, planet, angles) == approx([100, 110, 120, 90, 95, 100, 95, 100])
    assert ground_distance(world, planet, 135) == approx(110)


@pytest.mark.parametrize("radius", [20, 100, 5000])
def test_speed_is_pixels_a_second_whatever_the_radius(world, radius):
    _, hero = lone_walker(world, radius=radius, speed=30, move=1)
    world.run(seconds=1)
    assert math.radians(90 - world.get(hero, Polar).angle) * radius == approx(30)


def test_speed_holds_along_hills_and_feet_stay_on_them(world):
    planet, hero = lone_walker(world, radius=100, heights=(0, 60, -20, 30, 0, 5), speed=120, move=-1)
    path = [world_position(world, hero)]
    for _ in range(400):
        world.step()
        polar = world.get(hero, Polar)
        assert polar.distance == approx(ground_distance(world, planet, polar.angle))
        assert world.get(hero, Walker).grounded
        path.append(world_position(world, hero))
    assert np.hypot(*np.diff(path, axis=0).T).sum() == approx(800, rel=0.002)


@pytest.mark.parametrize(
    ("start", "move", "end", "facing"), [(5, 1, 355, 1), (355, -1, 5, -1), (5, 7, 355, 1)]
)
def test_walking_crosses_the_seam_and_faces_the_way(world, start, move, end, facing):
    _, hero = lone_walker(world, start, speed=10, move=move)
    world.run(seconds=1)
    assert world.get(hero, Polar).angle == approx(end)
    assert world.get(hero, Transform).scale_x == facing


def test_jump_changes_only_the_distance_peaks_at_its_height_and_cannot_be_doubled(world):
    _, hero = lone_walker(world, radius=100, jump_height=27)
    walker, polar, distances = world.get(hero, Walker), world.get(hero, Polar), []
    for _ in range(35):
        walker.jump = True
        world.step()
        distances.append(polar.distance)
        assert not walker.grounded
    assert max(distances) == approx(127)
    world.run(2)
    assert (polar.angle, polar.distance, walker.grounded, walker.rise) == (90, 100, True, 0)


def test_speed_holds_high_above_the_ground(world):
    planet = world.spawn(Transform(), Planet(50, gravity=0))
    hero = world.spawn(Parent(planet), Polar(90, 200), Walker(40, move=1))
    world.run(seconds=1)
    assert math.radians(90 - world.get(hero, Polar).angle) * 200 == approx(40)


def test_walker_rides_ground_that_is_changed_under_it(world):
    planet, hero = lone_walker(world, radius=100)
    world.step()
    world.get(planet, Planet).heights = HILLS
    world.step()
    assert world.get(hero, Polar).distance == 120
    world.get(planet, Planet).radius = 50
    world.step()
    assert not world.get(hero, Walker).grounded
    world.run(seconds=1)
    assert world.get(hero, Polar).distance == 70


@pytest.mark.parametrize(("start", "goal", "halfway"), [(350, 20, 5), (20, 350, 5), (100, -230, 115)])
def test_walk_to_takes_the_shorter_way_and_stops_there_once(world, start, goal, halfway):
    _, hero = lone_walker(world, start, speed=60)
    world.add(hero, WalkTo(goal))
    world.run(15)
    assert world.get(hero, Polar).angle == approx(halfway)
    world.run(60)
    assert world.get(hero, Polar).angle == approx(goal % 360)
    assert world.recorded(WalkFinished) == [WalkFinished(hero, True)]
    assert world.recorded_steps(WalkFinished) == [30]
    assert world.try_get(hero, WalkTo) is None


@given(st.floats(-720, 720), st.floats(-720, 720), st.lists(st.floats(-40, 40), max_size=9))
def test_any_walk_ends_on_its_goal_within_half_a_lap(start, goal, heights):
    with Sandbox(planet_systems(), dt=0.5) as world:
        _, hero = lone_walker(world, start, 50, heights, speed=200)
        world.add(hero, WalkTo(goal))
        longest_lap = math.tau * 90 + 80 * len(heights)
        world.run_until(WalkFinished, within=longest_lap / 2 / 200 + 0.5)
        assert (world.get(hero, Polar).angle - goal + 180) % 360 == approx(180)


def test_walker_stops_within_reach_then_interacts_once(world):
    planet, hero = lone_walker(world, 10)
    apple = stand(world, planet, 300, Interactable(reach=10))
    world.add(hero, WalkTo(target=apple))
    world.run(120)
    assert world.get(hero, Polar).angle == approx(310)
    assert world.recorded(Interacted) == [Interacted(hero, apple)]
    assert world.recorded_steps(Interacted) == [60]


def test_walker_already_within_reach_turns_to_the_target_without_backing_off(world):
    planet, hero = lone_walker(world, 90)
    world.add(hero, WalkTo(target=stand(world, planet, 93, Interactable(reach=10))))
    world.step()
    assert len(world.events(Interacted)) == 1
    assert (world.get(hero, Polar).angle, world.get(hero, Transform).scale_x) == (90, -1)


def test_a_handler_may_despawn_another_walker_that_arrives_in_the_same_step(world):
    planet, first = lone_walker(world, 90)
    second = stand(world, planet, 90, Walker(), WalkTo(90))
    world.add(first, WalkTo(90))
    world.on_remove(WalkTo, lambda entity, _: world.despawn(second))
    world.step()
    assert world.try_get(first, WalkTo) is None and not world.alive(second)


def test_walker_lands_before_it_interacts(world):
    planet, hero = lone_walker(world, jump=True)
    world.add(hero, WalkTo(target=stand(world, planet, 93, Interactable())))
    assert world.run_until(Interacted) > 30
    assert world.get(hero, Walker).grounded


def test_walker_catches_up_with_a_moving_target(world):
    planet, hero = lone_walker(world, 90, speed=60)
    snail = stand(world, planet, 50, Interactable(reach=10), Walker(30, move=1))
    world.add(hero, WalkTo(target=snail))
    assert world.run_until(Interacted) == approx(60, abs=1)


@pytest.mark.parametrize("cause", ["despawned", "carried off", "moved to another planet", "steered"])
def test_walk_is_given_up_without_interacting(world, cause):
    planet, hero = lone_walker(world)
    apple = stand(world, planet, 80, Interactable(reach=0))
    world.add(hero, WalkTo(target=apple))
    world.step()
    match cause:
        case "despawned":
            world.despawn(apple)
        case "carried off":
            world.remove(apple, Polar)
        case "moved to another planet":
            world.add(apple, Parent(world.spawn(Transform(), Planet(10))))
        case "steered":
            world.get(hero, Walker).move = 1
    world.run(30)
    assert world.recorded(WalkFinished) == [WalkFinished(hero, False)]
    assert not world.recorded(Interacted)


def test_nearest_interactable_looks_across_the_seam_and_not_at_other_planets(world):
    planet, hero = lone_walker(world, 2)
    stand(world, planet, 12, Interactable())
    near = stand(world, planet, 357, Interactable())
    stand(world, world.spawn(Transform(), Planet(50)), 2, Interactable())
    assert nearest_interactable(world, hero, 20) == near
    assert nearest_interactable(world, hero, 4) is None


def test_each_planet_has_its_own_ground_gravity_and_place(world):
    small = world.spawn(Transform(-500, 0), Planet(20, gravity=100))
    large = world.spawn(Transform(500, 0), Planet(100, HILLS, gravity=400))
    runner = stand(world, small, 90, Walker(10 * math.pi, move=1))
    climber = stand(world, large, 0, Walker(300), WalkTo(90))
    fallers = [world.spawn(Parent(planet), Polar(0, 1000), Walker()) for planet in (small, large)]
    world.run(seconds=1)
    assert world_position(world, runner) == approx((-480, 0), abs=1e-9)
    assert world_position(world, climber) == approx((500, 120))
    assert [world.get(faller, Polar).distance for faller in fallers] == approx([950, 800])


def test_planet_turns_to_keep_the_walker_on_top_through_the_seam(world):
    planet, hero = lone_walker(world, 20, radius=100, speed=300, move=1)
    world.add(planet, KeepOnTop(hero))
    for _ in range(20):
        world.step()
        assert world_position(world, hero) == approx((0, 100), abs=1e-9)
        assert to_world(world, hero, (0, 1)) == approx((0, 101), abs=1e-9)


@pytest.mark.parametrize("frame", [Transform(rotation=40), Transform(rotation=40, scale_x=-1)])
def test_planet_in_a_turned_or_mirrored_frame_keeps_the_walker_on_top(world, frame):
    planet, hero = lone_walker(world, 200, radius=100)
    world.add(planet, Parent(world.spawn(frame)))
    world.add(planet, KeepOnTop(hero))
    world.step()
    assert world_position(world, hero) == approx((0, 100), abs=1e-9)


def test_view_turns_with_a_mirrored_walker_on_a_spinning_planet(world):
    planet, hero = lone_walker(world, 90, speed=20, move=-1)
    world.add(planet, Spin(10))
    camera = world.spawn(Transform(), KeepOnTop(hero))
    world.run(seconds=1)
    assert world.get(camera, Transform).rotation == approx(30)


@pytest.mark.parametrize("rate", [30, 240])
def test_smoothing_closes_the_gap_at_any_step_rate(rate):
    with Sandbox(planet_systems(), dt=1 / rate) as world:
        planet, hero = lone_walker(world, 350)
        world.add(planet, KeepOnTop(hero, smoothing=0.5))
        world.run(seconds=0.5)
        assert world.get(planet, Transform).rotation == approx(100 * (1 - 1 / math.e))


def test_sky_turns_at_its_own_rate_and_by_a_share_of_the_planet(world):
    planet, hero = lone_walker(world, 90, speed=100, move=1)
    world.add(planet, KeepOnTop(hero))
    sky = world.spawn(Transform(), Spin(3, follow=planet, parallax=0.25))
    world.run(seconds=4)
    assert world.get(planet, Transform).rotation == approx(400)
    assert world.get(sky, Transform).rotation == approx(12 + 100)
    world.despawn(planet)
    world.run(seconds=1)
    assert world.get(sky, Transform).rotation == approx(115)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda world: world.remove(2, Parent), "entity 2 is not on a planet"),
        (lambda world: world.remove(2, Polar), "entity 2 is not on a planet"),
        (lambda world: world.remove(1, Planet), "entity 2 is not on a planet"),
        (lambda world: world.add(1, Planet(10, (0, -10))), "entity 1 has a Planet .* but is 0.0"),
        (lambda world: world.add(1, Planet(math.nan)), "entity 1 has a Planet .* but is nan"),
        (lambda world: world.add(1, Planet(10, gravity=-5)), "entity 1 has Planet.gravity = -5"),
        (lambda world: world.add(2, Polar(math.inf, 1)), "entity 2 has Polar.angle = inf"),
        (lambda world: world.add(2, Walker(-1)), "entity 2 has Walker.speed = -1"),
        (lambda world: world.add(2, WalkTo(math.nan)), "entity 2 has WalkTo.angle = nan"),
        (lambda world: world.add(1, Spin(math.nan)), "entity 1 has Spin.rate = nan"),
    ],
)
def test_bad_input_names_the_entity(world, spoil, message):
    lone_walker(world)
    spoil(world)
    with pytest.raises(EntityError, match=message):
        world.step()


def test_walk_and_jump_go_on_alike_after_a_restore_and_a_load(world, tmp_path):
    planet, hero = lone_walker(world, radius=100, heights=HILLS, jump=True)
    world.add(planet, KeepOnTop(hero, smoothing=0.2))
    world.spawn(Transform(), Spin(3, follow=planet))
    world.add(hero, WalkTo(target=stand(world, planet, 50, Interactable())))
    world.run(10)
    snapshot = world.snapshot()
    world.save(tmp_path / "save")
    world.run(100)
    expected = world.state_hash()
    world.get(planet, Planet).heights = ()
    world.step()
    world.restore(snapshot)
    world.run(100)
    assert world.state_hash() == expected
    with Sandbox(planet_systems()) as loaded:
        loaded.load(tmp_path / "save")
        loaded.run(100)
        assert loaded.state_hash() == expected


def test_what_stands_still_on_a_planet_does_not_count_as_changed():
    world = World([PolarSystem()])
    _, mover = world.spawn_many(2, Polar(30, 100))
    world.step()
    watch = world.watch(Transform)
    watch.poll()
    world.get(mover, Polar).angle = 40
    world.step()
    assert world.row_entities[watch.poll()].tolist() == [mover]


def test_editing_a_planet_measures_that_one_alone(world, monkeypatch):
    planets = [world.spawn(Transform(), Planet(100 + index, HILLS)) for index in range(50)]
    stand(world, planets[3], 0, Walker(move=1))
    world.step()
    measured, measure = [], ground._profile_of
    monkeypatch.setattr(ground, "_profile_of", lambda *given: measured.append(given[0]) or measure(*given))
    world.get(planets[7], Planet).radius = 60
    world.step()
    assert measured == [planets[7]]


def test_a_walk_is_the_same_to_the_bit_however_other_planets_come_go_and_change():
    def walk(busy):
        with Sandbox(planet_systems()) as world:
            other = world.spawn(Transform(), Planet(1e6))
            walker = stand(world, world.spawn(Transform(), Planet(100, HILLS)), 0, Walker(move=1))
            for step in range(30):
                if busy:
                    world.get(other, Planet).heights = tuple(range(step))
                    passing = world.spawn(Transform(), Planet(50))
                world.step()
                if busy and step % 3:
                    world.despawn(passing)
            return world.get(walker, Polar).angle, world.get(walker, Polar).distance

    assert walk(busy=True) == walk(busy=False)
