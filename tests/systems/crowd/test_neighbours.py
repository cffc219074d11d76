"""Nearest and within-radius queries."""

import math

import numpy as np
import pytest

from ecs_engine import EntityError, MissingError, World
from ecs_engine.components import AABB, Health, Parent, Sphere, Team, Transform
from ecs_engine.systems import nearest, nearest_many, within, within_many, world_position

LAYOUTS = {
    "even": lambda random, shape: random.uniform(-50, 50, shape),
    "ties": lambda random, shape: random.integers(-4, 5, shape) * 5.0,
    "one spot": lambda random, shape: np.ones(shape),
    "a line": lambda random, shape: np.arange(shape[0])[:, None] * np.eye(3)[0],
    "far apart": lambda random, shape: random.uniform(-9, 9, shape) + random.integers(0, 2, shape) * 1e9,
}


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(4))
def test_the_queries_agree_with_brute_force(seed, layout, dimensions):
    random, world, layers = np.random.default_rng(seed), World(dimensions=dimensions), {}
    spare = world.spawn_many(50, Transform())
    for place in LAYOUTS[layout](random, ((3, 40, 250, 300)[seed], 3)).tolist():
        if spare:
            world.despawn(spare.pop())  # So that rows are not in spawn order.
        layer = int(random.choice([0, 1, 2, 6]))
        shape = [Sphere(3, layer=layer), AABB(1, 2, layer=layer)][random.integers(2)]
        entity = world.spawn(Transform(*place), *[shape] * (layer > 0), *[Team()] * (random.random() < 0.8))
        layers[entity] = layer
    world.despawn_many(spare)
    where = {entity: np.array(world_position(world, entity)[:dimensions]) for entity in layers}
    team, loose = world.entities(Team).tolist(), LAYOUTS[layout](random, (130, 3))[:, :dimensions] + 2.5
    asked = (loose, [(0, point) for point in loose]), (Team, [(entity, where[entity]) for entity in team])

    for among, mask in (Transform, None), (Team, None), (Transform, 2), (team[::-1], 5):
        group = np.array([e for e in where if among is Transform or e in team], int)
        group = group[[mask is None or layers[entity] & mask != 0 for entity in group]]
        places = np.array([where[entity] for entity in group]).reshape(-1, dimensions)
        for points, askers in asked:
            radii = random.choice([0, 5, 20, math.inf], len(askers))
            first = nearest_many(world, points, among, mask=mask, radius=radii)
            every = within_many(world, points, radii, among, mask=mask)
            for query, (asker, point) in enumerate(askers):
                squared = np.square(places - point).sum(axis=1)
                order = np.argsort(squared, kind="stable")
                order = order[(squared[order] <= radii[query] ** 2) & (group[order] != asker)]
                expected, own = group[order].tolist(), every.query == query
                assert every.entity[own].tolist() == expected
                assert np.array_equal(every.point[own], places[order])
                assert np.array_equal(every.distance[own], np.sqrt(squared[order]))
                assert first.entity[query] == [*expected, 0][0]
                assert first.distance[query] == [*every.distance[own][:1], math.inf][0]
                assert np.array_equal(first.point[query], places[order[0]] if expected else point)
                if query < 3:
                    origin, radius = asker or point, radii[query]
                    assert within(world, origin, radius, among, mask=mask).tolist() == expected
                    assert nearest(world, origin, among, mask=mask, radius=radius) == [*expected, None][0]


def test_queries_see_children_moves_and_despawns_at_once():
    world = World()
    parent = world.spawn(Transform(100, rotation=90))
    child, other = world.spawn(Transform(10), Parent(parent), Team()), world.spawn(Transform(100, 14), Team())
    assert within(world, (100, 11), 3, Team).tolist() == [child, other]
    world.get(parent, Transform).x = 0
    assert nearest(world, (100, 11), Team) == other
    world.despawn(other)
    assert nearest(world, (100, 11), Team) == child


def test_nothing_to_find_and_nowhere_to_look_from():
    world = World()
    world.spawn(Health(1))
    assert nearest(world, (0, 0), Health) is None and not len(within(world, (0, 0), math.inf))
    world.spawn(Transform())
    assert nearest_many(world, []).point.shape == within_many(world, Team, 5).point.shape == (0, 2)


@pytest.mark.parametrize(
    ("point", "radius", "message"),
    [
        ((0, math.nan), 1, "must be finite"),
        ((0,), 1, "a point is 2 numbers"),
        ([(0, 0), (1, 1)], 1, "one point"),
        ((0, 0), -1, "radius must"),
        ((0, 0), math.nan, "radius must"),
    ],
)
def test_bad_arguments_are_named(point, radius, message):
    with pytest.raises(ValueError, match=message):
        within(World(), point, radius)


def test_an_entity_that_is_nowhere_is_named():
    world = World()
    lost, unplaced = world.spawn(Transform(math.nan)), world.spawn(Team())
    with pytest.raises(EntityError, match=f"entity {lost}.*Transform.x"):
        nearest(world, (0, 0))
    with pytest.raises(MissingError, match=f"entity {unplaced}.*Transform"):
        nearest(world, unplaced, [])
