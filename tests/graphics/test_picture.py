"""Pictures that a game writes."""

import numpy as np
import pygame
import pytest

from ecs_engine import AssetError, Assets
from ecs_engine.components import Pivot, Sprite, Transform
from tests.drawing import BLUE, GREEN, RED, covered, solid


def test_a_sprite_shows_each_write_and_what_sticks_out_is_cut_off(stage):
    s, random = stage(70, 50), np.random.default_rng(0)
    picture, expected = s.world.assets.add_picture("fog", (70, 50)), np.zeros((250, 270, 3), np.uint8)
    s.world.spawn(Transform(35, 25), Sprite("fog"))
    for _ in range(40):
        (x, y), (height, width) = random.integers(-40, 80, 2), random.integers(0, 60, 2)
        patch = random.integers(0, 256, (height, width, 3), np.uint8)
        picture.write(patch, at=(x, y))
        expected[100 + y :, 100 + x :][:height, :width] = patch
        assert np.array_equal(s.draw()[::-1, :, :3], expected[100:150, 100:170])


def test_only_what_differs_is_uploaded(stage, backend):
    s, pixels = stage(), solid(1024, 1024, BLUE)
    picture = s.world.assets.add_picture("ground", pixels)
    s.world.spawn(Transform(), Sprite("ground", pivot=Pivot.BOTTOM_LEFT))
    s.draw()
    pixels[1020:1022, 3:5] = pixels[5, 1000] = (*RED, 255)
    for patches in (2, 0):
        picture.write(pixels)
        assert covered(s.draw(), RED) == (3, 2, 5, 4)
        assert s.renderer.uploaded_bytes == (patches * 16 * 16 * 4 if backend == "gl" else 0)


def test_a_picture_can_be_replaced_and_is_not_state(stage):
    s = stage()
    s.world.assets.add_picture("a", solid(2, 2, RED))
    s.world.spawn(Transform(8, 8), Sprite("a"))
    s.draw()
    snapshot, state = s.world.snapshot(), s.world.state_hash()
    picture = s.world.assets.add_picture("a", solid(4, 6, BLUE))
    picture.write(solid(4, 3, GREEN))
    assert s.world.assets.picture("a") is picture and s.world.state_hash() == state
    s.world.restore(snapshot)
    assert covered(s.draw(), GREEN) == (6, 8, 10, 11)


@pytest.mark.parametrize("options", [{"flags": pygame.SRCALPHA}, {"depth": 32}, {"depth": 24}])
def test_a_surface_is_copied_with_its_colour_key_or_alpha(options):
    surface = pygame.Surface((3, 2), **options)
    if "depth" in options:
        surface.set_colorkey((0, 0, 0))
    surface.set_at((2, 0), (10, 20, 30))
    picture = Assets().add_picture("a", surface)
    assert picture.size == (3, 2) and picture.pixels[0, 2].tolist() == [10, 20, 30, 255]
    assert picture.pixels[1, 2, 3] == 0


def test_mistakes_name_the_picture():
    assets = Assets()
    picture = assets.add_picture("fog", (4, 4))
    for attempt, cause in (
        (lambda: picture.write(np.zeros((4, 4, 4))), "'fog' takes uint8 of shape .* not float64"),
        (lambda: picture.write("fog.png"), "'fog' takes a numpy array or a pygame Surface, not str"),
        (lambda: assets.add_picture("a", (0, 4)), "'a' is 0x4 pixels"),
        (lambda: assets.add_picture("a", (99_999, 4)), "'a' is 99999x4 pixels, but the limit"),
        (lambda: assets.add_picture("a", (2.5, 4)), "'a' needs a whole width and height"),
        (lambda: assets.picture("fug"), "no picture 'fug'.*Did you mean 'fog'"),
    ):
        with pytest.raises(AssetError, match=cause):
            attempt()
    with pytest.raises(ValueError, match="read-only"):
        picture.pixels[0, 0] = 1
