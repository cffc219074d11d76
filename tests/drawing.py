"""Worlds that draw on each backend."""

import os

import numpy as np
import pytest

from ecs_engine.core.world import World
from ecs_engine.graphics.renderer import GLUnavailable, Renderer
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.sheets import make_sheet
from ecs_engine.systems.render.system import RenderSystem

os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "1")

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)


def offscreen(width, height, backend):
    try:
        return Renderer.offscreen(width, height, backend)
    except GLUnavailable as error:
        if os.environ.get("ECS_ENGINE_REQUIRE_GL") == "1":
            raise
        pytest.skip(str(error))


class Stage:
    def __init__(self, renderer, systems, dimensions, assets):
        self.renderer = renderer
        self.world = World([*systems, RenderSystem(renderer)], assets or Assets(), dimensions)

    def sheet(self, name, pixels, **options):
        self.world.assets.add_sheet(name, make_sheet(pixels, **options))
        return name

    def draw(self, alpha=1.0):
        """RGBA indexed [y, x], with y up."""
        self.world.render(alpha)
        return self.renderer.pixels()[::-1]


@pytest.fixture(params=["gl", "software"])
def backend(request):
    return request.param


@pytest.fixture
def stage(backend):
    stages = []

    def make(width=64, height=48, *, systems=(), dimensions=2, assets=None):
        stages.append(Stage(offscreen(width, height, backend), systems, dimensions, assets))
        return stages[-1]

    yield make
    for made in stages:
        made.world.close()
        made.renderer.close()


def solid(width, height, color=WHITE):
    return np.full((height, width, 4), (*color, 255)[:4], np.uint8)


def covered(pixels, color=None):
    """The (left, bottom, right, top) of a colour, or of all that is not black. None if there is none."""
    ys, xs = np.nonzero(
        pixels[..., :3].any(axis=2) if color is None else (pixels[..., :3] == color).all(axis=2)
    )
    return (int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1) if len(xs) else None
