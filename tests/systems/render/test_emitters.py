"""Particles take their emitter's mirroring and hiding."""

import numpy as np
import pytest

from ecs_engine.components import Attached, Emitter, Hidden, Parent, ParticleEffect, Sprite, Transform
from ecs_engine.systems import burst, standard_systems
from tests.drawing import BLUE, RED, covered, solid

JET = ParticleEffect(speed=40, angle=30, size=2, colors=(RED,))


@pytest.mark.parametrize("backend", ["software"])
@pytest.mark.parametrize(
    ("holder", "flips", "expected"),
    [
        ({}, {}, 30),
        ({"scale_x": -1}, {}, 150),
        ({"scale_y": -1}, {}, 330),
        ({"scale_x": -1, "scale_y": -1}, {}, 210),
        ({"scale_x": -1, "rotation": 90}, {}, 240),
        ({}, {"flip_x": True}, 150),
        ({}, {"flip_y": True}, 330),
        ({"scale_x": -1}, {"flip_x": True}, 30),
    ],
)
@pytest.mark.parametrize("links", [(Parent,), (Attached,), (Attached, Parent)])
def test_a_jet_is_mirrored_with_what_holds_it(stage, holder, flips, expected, links):
    s = stage(101, 101, systems=standard_systems())
    s.sheet("a", solid(1, 1, BLUE), markers=[{"name": "muzzle", "frame": 0, "at": [0.5, 0.5]}])
    gun = s.world.spawn(Transform(50.5, 50.5, **holder), Sprite("a", **flips))
    held = [Parent(gun) if link is Parent else Attached(gun, "muzzle") for link in links]
    s.world.spawn(Transform(), Emitter(JET, 30), *held)
    if flips and Attached not in links:
        expected = 150 if holder else 30  # A sprite's flips do not reach its children.
    for _ in range(50):
        s.world.step()
    ys, xs = np.nonzero((s.draw()[..., :3] == RED).all(axis=2))
    assert np.degrees(np.arctan2(ys.mean() - 50, xs.mean() - 50)) % 360 == pytest.approx(expected, abs=4)


def test_a_flipped_burst_is_the_mirror_image_spin_and_all(stage):
    effect, pictures = ParticleEffect(angle=(0, 60), speed=(9, 20), size=7, spin=25), []
    for flip_x in (False, True):
        s = stage(systems=standard_systems())
        burst(s.world, effect, 2, (32, 24), flip_x=flip_x)
        s.world.step(0.9)
        pictures.append(s.draw()[..., 0] > 0)
    assert (pictures[0] != pictures[1][:, ::-1]).sum() < pictures[0].sum() / 8


def test_particles_are_hidden_with_their_emitter_even_once_it_is_gone(stage):
    s, still = stage(systems=standard_systems()), ParticleEffect(speed=0, size=2)
    world = s.world
    burst(world, still, 1, (10, 10))
    ghost = world.spawn(Transform(30, 10))
    world.spawn(Transform(), Parent(ghost), Emitter(still, 60))
    world.spawn(Transform(20, 10), Emitter(still, 60))
    world.step(0.1)
    for change, right in (
        (lambda: world.add(ghost, Hidden()), 21),
        (world.step, 21),
        (lambda: world.remove(ghost, Hidden), 31),
        (lambda: world.add(ghost, Hidden()), 21),
        (lambda: world.despawn(ghost), 21),
        (lambda: world.restore(world.snapshot()), 21),
    ):
        change()
        assert covered(s.draw()) == (9, 9, right, 11)
