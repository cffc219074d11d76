"""`Sandbox.picture` shows what an App would."""

from ecs_engine import Drawing, Phase, Renderer, System, World
from ecs_engine.graphics.mark_log import MarkLog
from ecs_engine.systems import RenderSystem
from ecs_engine.testing import Sandbox


class Glaze(System):
    """Draws half-clear, so that drawing twice shows."""

    def __init__(self, phase=Phase.LATE, color=(255, 0, 0, 128)):
        self.phase, self.color = phase, color

    def process(self, dt):
        self.world.resource(Drawing).box((4, 4), (8, 8), self.color, filled=True)


def red(world):
    return world.picture(8, 8)[4, 4, 0]


def test_what_the_last_step_drew_shows_once_in_every_picture_until_the_next_step():
    with Sandbox([Glaze()]) as world:
        world.run(3)
        assert [red(world), red(world)] == [128, 128]
        world.remove_system(Glaze)
        world.step()
        assert red(world) == 0


def test_what_is_drawn_between_steps_shows_in_one_picture():
    with Sandbox() as world:
        world.step()
        world.resource(Drawing).box((4, 4), (8, 8), filled=True)
        assert [red(world), red(world)] == [255, 0]


def test_frames_without_a_renderer_do_not_pile_up():
    with Sandbox([Glaze(Phase.RENDER)]) as world:
        world.render()
        assert red(world) == 128


def test_a_picture_and_the_worlds_own_renderer_do_not_take_from_each_other():
    with Renderer.offscreen(8, 8, "software") as renderer, Sandbox([RenderSystem(renderer)]) as world:
        world.add_system(Glaze(Phase.RENDER))
        assert red(world) == 128
        world.render()
        assert renderer.pixels()[4, 4, 0] == 128


def test_a_world_that_nobody_draws_keeps_nothing():
    world = World([Glaze()])
    world.step()
    assert world.try_resource(MarkLog) is None
