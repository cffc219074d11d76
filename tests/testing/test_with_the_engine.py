"""The kit with real systems."""

import os

import numpy as np
import pytest

from ecs_engine.components import AABB, Body, Gravity, Sprite, Transform, Velocity
from ecs_engine.core.errors import AssetError, MissingError
from ecs_engine.graphics.renderer import GLUnavailable, Renderer
from ecs_engine.spatial.screen import Screen
from ecs_engine.systems import standard_systems
from ecs_engine.systems.render.system import RenderSystem
from ecs_engine.testing import assert_same_picture

RED = (255, 0, 0)


@pytest.fixture
def world(ecs_sandbox):
    """A red 2x1 sprite in the lower left corner."""
    world = ecs_sandbox()
    world.add_sheet("red", [RED], size=(2, 1))
    world.spawn(Transform(1, 0.5), Sprite("red"))
    return world


@pytest.mark.parametrize("backend", ["software", "gl"])
def test_a_picture_shows_the_world_and_leaves_it_as_it_was(world, backend):
    before = world.state_hash()
    expected = np.zeros((3, 4, 3), np.uint8)
    expected[2, :2] = RED
    try:
        assert_same_picture(world.picture(4, 3, backend=backend), expected)
    except GLUnavailable as error:
        if os.environ.get("ECS_ENGINE_REQUIRE_GL"):
            raise
        pytest.skip(str(error))
    assert (world.state_hash(), world.resource(Screen).width) == (before, Screen().width)
    world.step()


def test_a_picture_that_fails_leaves_no_system_behind(world):
    world.spawn(Transform(), Sprite("missing"))
    with pytest.raises(AssetError):
        world.picture(4, 3)
    with pytest.raises(MissingError):
        world.system(RenderSystem)


def test_a_picture_leaves_the_worlds_own_render_system(world):
    with Renderer.offscreen(8, 8, "software") as renderer:
        world.add_system(own := RenderSystem(renderer))
        assert world.picture(4, 3).shape == (3, 4, 4)
        assert world.system(RenderSystem) is own


@pytest.mark.parametrize(("ground", "height"), [("#", 16), ("-", 16), ("/", 9), ("\\", 9)])
def test_a_body_dropped_into_a_level_lands_on_its_ground(ecs_sandbox, ground, height):
    world = ecs_sandbox(standard_systems())
    [box] = world.add_level(f"B\n.\n{ground}", {"B": [AABB(2, 2), Body(), Velocity(), Gravity()]})["B"]
    world.run_until(lambda: world.get(box, Body).grounded)
    assert world.get(box, Transform).y - 1 == pytest.approx(height, abs=0.1)
