"""Sprite.blend and Sprite.flash, and blended particles."""

import numpy as np
import pytest

from ecs_engine import Screen, World
from ecs_engine.components import Blend, Camera, Emitter, ParticleEffect, Sprite, SpriteSize, Transform, YSort
from ecs_engine.systems import ParticleSystem, burst
from ecs_engine.testing import Sandbox
from tests.drawing import solid

MIXES = [
    (Blend.NORMAL, 1, (200, 50, 0)),
    (Blend.ADD, 1, (255, 150, 100)),
    (Blend.ADD, 0.5, (200, 125, 100)),
    (Blend.MULTIPLY, 1, (78, 20, 0)),
    (Blend.MULTIPLY, 0.5, (89, 60, 50)),
]


def grey(stage, **options):
    s = stage(16, 16, systems=[ParticleSystem()], **options)
    s.world.resource(Screen).background = (100, 100, 100)
    s.sheet("a", solid(4, 4, (200, 50, 0)))
    return s


@pytest.mark.parametrize(("blend", "alpha", "expected"), MIXES)
@pytest.mark.parametrize("kind", ["sprite", "sliced", "square", "particle"])
def test_each_blend_mixes_with_what_is_behind(stage, blend, alpha, expected, kind):
    s = grey(stage)
    if kind in ("sprite", "sliced"):
        size = [SpriteSize(8, 8, border=1)] if kind == "sliced" else []
        s.world.spawn(Transform(8, 8), Sprite("a", blend=blend, alpha=alpha), *size)
    else:
        look = {"sheet": "a"} if kind == "particle" else {"colors": ((200, 50, 0),), "size": 4}
        burst(s.world, ParticleEffect(speed=0, alpha=alpha, blend=blend, **look), 1, (8, 8))
    pixels = s.draw()
    assert pixels[8, 8, :3].tolist() == pytest.approx(expected, abs=2)
    assert pixels[1, 1, :3].tolist() == [100, 100, 100]


def test_a_flash_whitens_only_what_is_opaque_and_ends(stage):
    s, picture = grey(stage), solid(4, 4, (200, 50, 0))
    picture[:, :2] = 0
    s.world.spawn(Transform(8, 8), sprite := Sprite(s.sheet("half", picture)))
    for flash, expected in ((1, (255, 255, 255)), (0.5, (228, 153, 128)), (9, (255,) * 3), (0, (200, 50, 0))):
        sprite.flash = flash
        pixels = s.draw()
        assert pixels[8, 8, :3].tolist() == pytest.approx(expected, abs=2)
        assert pixels[8, 7, :3].tolist() == [100, 100, 100]


def test_in_3d_a_glow_brightens_a_later_sprite_behind_it(stage):
    s = grey(stage, dimensions=3)
    s.world.spawn(Transform(), Camera(pitch=10))
    s.world.spawn(Transform(0, -2), Sprite("a", blend=Blend.ADD))
    s.world.spawn(Transform(0, 2), Sprite(s.sheet("b", solid(8, 8, (0, 0, 200)))))
    assert s.draw()[8, 8, :3].tolist() == pytest.approx((200, 50, 200), abs=2)


@pytest.mark.parametrize("backend", ["gl"])
def test_both_renderers_draw_a_mixed_scene_alike(stage):
    s, random = stage(), np.random.default_rng(3)
    s.world.resource(Screen).background = (90, 120, 150)
    s.sheet("a", random.integers(256, size=(6, 6, 4), dtype=np.uint8), borders=2)
    for number in range(30):
        look = Sprite(
            "a", blend=Blend(number % 3), flash=number % 4 / 4, flip_x=number % 2, layer=number // 20
        )
        size = SpriteSize(*random.choice([6, 10, 14], 2), repeat=number % 5 < 2)
        s.world.spawn(Transform(*random.integers((64, 48))), look, size, YSort())
    expected = s.draw().astype(int)
    with Sandbox([], s.world.assets) as other:
        other.restore(s.world.snapshot())
        other.resource(Screen).background = (90, 120, 150)
        assert abs(other.picture(64, 48, backend="software")[::-1] - expected).max() <= 4


def test_blends_are_saved_and_hashed(tmp_path):
    def made(blend):
        world = World([ParticleSystem()])
        world.spawn(
            Transform(), Sprite("a", blend=blend, flash=0.3), Emitter(ParticleEffect(blend=blend), 60)
        )
        world.step()
        return world

    world, loaded = made(Blend.ADD), World([ParticleSystem()])
    world.save(tmp_path / "game.save")
    loaded.load(tmp_path / "game.save")
    assert loaded.get(1, Sprite) == Sprite("a", blend=Blend.ADD, flash=0.3)
    assert loaded.get(1, Emitter).effect.blend is Blend.ADD
    assert loaded.state_hash() == world.state_hash() != made(Blend.NORMAL).state_hash()


def test_what_is_no_blend_is_refused():
    with pytest.raises(ValueError, match=r"ParticleEffect\.blend is 'add'"):
        ParticleEffect(blend="add")
    with pytest.raises((ValueError, TypeError), match="blend"):
        World().spawn(Transform(), Sprite("a", blend=np.int8(7)))
