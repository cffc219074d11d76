"""Tweens: any number or colour moves to a value, at the pace of an easing.

A click sends the bird there.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Ease, Pivot, ScreenAnchor
from ecs_engine.components import Sprite, SpriteSize, Text, Transform, Tween
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
EASES = (
    Ease.LINEAR,
    Ease.IN_QUAD,
    Ease.IN_OUT_SINE,
    Ease.OUT_EXPO,
    Ease.IN_BACK,
    Ease.OUT_ELASTIC,
    Ease.OUT_BOUNCE,
)


@dataclass
class SendSystem(System):
    bird: int

    def process(self, dt: float) -> None:
        world = self.world
        if world.input.pressed("mouse:left"):
            # An entity holds one Tween, so for several at once each is spawned with a target.
            for axis, goal in zip("xy", world.input.mouse, strict=True):
                world.spawn(Tween(f"Transform.{axis}", goal, 0.6, Ease.OUT_BACK, target=self.bird))
            world.spawn(Tween("Sprite.flash", 0, 0.4, start=1, target=self.bird))


def build(world: World) -> None:
    for name in ("sky", "skyline"):
        world.spawn(Transform(240, 135), Sprite(f"flappy/{name}.png"))
    for row, ease in enumerate(EASES):
        y = 222 - 30 * row
        world.spawn(Transform(12, y), Text(ease.name, pivot=Pivot.MIDDLE_LEFT, outline=INK))
        world.spawn(Transform(260, y - 4), Sprite("platformer/lift.png"), SpriteSize(288, 8, repeat=True))
        run = Tween("Transform.x", 380, 1.6, ease, times=0, yoyo=True)
        world.spawn(Transform(140, y), Sprite("platformer/beetle.sheet.toml"), Animator("walk"), run)
    bird = world.spawn(Transform(440, 230), Sprite("flappy/bird.sheet.toml"), Animator("flap"))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Click to send the bird", outline=INK))
    world.add_system(SendSystem(bird))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Tweens").run()
