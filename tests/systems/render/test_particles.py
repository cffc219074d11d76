import numpy as np
import pytest

from ecs_engine import AssetError
from ecs_engine.components import Camera, ParticleEffect, Sprite, Transform
from ecs_engine.systems import ParticleSystem, burst
from tests.drawing import covered, solid
from tests.systems.render.test_text import BLUE, GREEN, RED


def test_square_moves_and_is_drawn_between_steps(stage):
    scene = stage(64, 16, systems=[ParticleSystem()])
    burst(scene.world, ParticleEffect(speed=80, angle=0, size=4), 1, (10, 8))
    scene.world.step(0.5)
    assert covered(scene.draw()) == (48, 6, 52, 10)
    assert covered(scene.draw(alpha=0.25)) == (18, 6, 22, 10)


def test_colour_alpha_and_scale_follow_its_life(stage):
    scene = stage(16, 16, systems=[ParticleSystem()])
    effect = ParticleEffect(speed=0, size=2, scale=(1, 3), alpha=(1, 1, 0), colors=(RED, BLUE))
    burst(scene.world, effect, 1, (8, 8))
    scene.world.step(0.5)
    pixels = scene.draw()
    assert covered(pixels) == (6, 6, 10, 10)
    assert pixels[8, 8, :3].tolist() == pytest.approx([128, 0, 128], abs=2)
    scene.world.step(0.25)
    assert scene.draw()[8, 8, :3].tolist() == pytest.approx([32, 0, 96], abs=2)


def test_particle_looks_like_a_sprite_of_its_frame(stage):
    scene = stage(32, 32, systems=[ParticleSystem()])
    picture = np.random.default_rng(1).integers(0, 256, (4, 12, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    scene.sheet("bits", picture, grid=[6, 4], pivot=[1, 3])
    sprite = scene.world.spawn(Transform(16, 16, rotation=90, scale_x=2, scale_y=2), Sprite("bits", 1))
    expected = scene.draw().copy()
    scene.world.despawn(sprite)
    burst(scene.world, ParticleEffect("bits", speed=0, frames=(1,), size=2, spin=180), 1, (16, 16))
    scene.world.step(0.5)
    assert np.array_equal(scene.draw(), expected)


def test_clip_is_stretched_over_its_life(stage):
    scene = stage(8, 8, systems=[ParticleSystem()])
    frames = np.hstack([solid(4, 4, color) for color in (RED, GREEN, BLUE)])
    scene.sheet("puff", frames, grid=[4, 4], clips={"fade": {"frames": [2, 0], "durations": [0.1, 0.3]}})
    burst(scene.world, ParticleEffect("puff", clip="fade", speed=0, life=4), 1, (4, 4))
    shown = []
    for _ in range(2):
        scene.world.step(0.6)
        shown.append(tuple(scene.draw()[4, 4, :3]))
    assert shown == [BLUE, RED]


def test_in_3d_they_face_the_camera(stage):
    scene = stage(32, 32, systems=[ParticleSystem()], dimensions=3)
    scene.world.spawn(Transform(), Camera(yaw=25, pitch=60))
    burst(scene.world, ParticleEffect(speed=20, pitch=90, size=4), 1, (0, 0, 0))
    scene.world.step(0.5)
    assert covered(scene.draw()) == (14, 19, 18, 23)


def test_drawing_leaves_the_state_alone(stage):
    scene = stage(8, 8)
    before = scene.world.state_hash()
    scene.draw()
    assert scene.world.state_hash() == before


@pytest.mark.parametrize(
    ("settings", "message"), [({"frames": (3,)}, "has 0 to 0"), ({"clip": "x"}, "no clip")]
)
def test_missing_frame_or_clip_is_named(stage, settings, message):
    scene = stage(8, 8)
    scene.sheet("dot", solid(2, 2, RED))
    burst(scene.world, ParticleEffect("dot", **settings), 1, (0, 0))
    with pytest.raises(AssetError, match=f"a ParticleEffect shows 'dot'.*{message}"):
        scene.draw()
