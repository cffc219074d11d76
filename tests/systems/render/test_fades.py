from pytest import approx

from ecs_engine.components import Fade, Pivot, ScreenAnchor, Text, Transform
from ecs_engine.spatial.screen import Screen
from tests.drawing import GREEN, RED, covered


def test_a_fade_covers_the_screen_and_the_hud_below_its_layer(stage):
    scene, fade = stage(32, 16), Fade(0.5, RED, layer=5)
    scene.world.resource(Screen).background = (0, 0, 200)
    scene.world.spawn(fade)
    assert scene.draw()[..., :3].reshape(-1, 3)[[0, -1]].tolist() == [approx([128, 0, 100], abs=1)] * 2
    fade.alpha = 7
    for x, layer in ((0, 5), (10, 6)):
        scene.world.spawn(Transform(x), ScreenAnchor(Pivot.BOTTOM_LEFT), Text("H", color=GREEN, layer=layer))
    assert covered(scene.draw(), GREEN) == (10, 2, 15, 9)
