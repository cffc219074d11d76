"""Arcade's side of the race of lights. Its lights cast no shadows."""

import sys
from importlib import import_module
from typing import Any

import arcade

from benchmarks.peers.in_arcade import make_discs
from benchmarks.trial import DT, Numbers, Trial


def lit(lights: Numbers, walls: Numbers, radius: float, ambient: Any, floor: Any, **scene: Any) -> Trial:
    if sys.platform == "linux":
        import_module("pyglet.window.xlib")  # `arcade.future` needs it, and headless pyglet leaves it out.
    from arcade.future.light import Light, LightLayer

    window = arcade.Window(*scene["screen"], antialiasing=False, visible=False)
    discs, layer = make_discs(**scene), LightLayer(*scene["screen"])
    layer.set_background_color(floor)
    moving = [(Light(x, y, radius, color, "soft"), vx, vy) for x, y, vx, vy, *color in lights]
    layer.extend([light for light, _, _ in moving])

    def step() -> None:
        discs.update()
        for light, vx, vy in moving:
            x, y = light.position
            light.position = x + vx * DT, y + vy * DT
        with layer:
            discs.draw(pixelated=True)
        layer.draw(ambient_color=ambient)
        window.ctx.finish()

    return Trial(step, lambda: (1, arcade.get_image().tobytes()))
