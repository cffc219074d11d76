"""Input: actions, axes and the mouse, from a keyboard or a pad alike.

The arrows, WASD or a stick fly. Left Shift or the right trigger dashes. A click drops a coin.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Emitter, Gravity, Lifetime, ParticleEffect
from ecs_engine.components import ScreenAnchor, Sprite, Text, Transform, Velocity
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
FEATHERS = ParticleEffect("flappy/feather.png", life=0.7, speed=(10, 40), spin=(-200, 200), alpha=(1, 1, 0))


@dataclass
class FlightSystem(System):
    bird: int
    caption: int

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        velocity, speed = world.get(self.bird, Velocity), 260 if keys.held("dash") else 100
        velocity.x, velocity.y = speed * keys.axis("move_x"), speed * keys.axis("move_y")
        if velocity.x:
            world.get(self.bird, Sprite).flip_x = velocity.x < 0
        world.get(self.bird, Emitter).active = keys.held("dash")
        if keys.pressed("mouse:left"):
            coin = Sprite("platformer/coin.sheet.toml"), Animator("spin")
            world.spawn(Transform(*keys.mouse), *coin, Velocity(), Gravity(y=-200), Lifetime(2))
        if keys.pressed_controls:
            world.get(self.caption, Text).text = ", ".join(keys.pressed_controls)


def build(world: World) -> None:
    world.input.bind("dash", "key:left_shift", "pad:right_trigger")
    for name in ("sky", "skyline"):
        world.spawn(Transform(240, 135), Sprite(f"flappy/{name}.png"))
    looks = Sprite("flappy/bird.sheet.toml", layer=1), Animator("flap"), Emitter(FEATHERS, 40)
    bird = world.spawn(Transform(120, 150, scale_x=2, scale_y=2), Velocity(), *looks)
    caption = world.spawn(Transform(240, 24), Text("Press anything", size=20, outline=INK))
    world.spawn(
        Transform(8, -6), ScreenAnchor(), Text("Arrows fly    Shift dashes    Click for a coin", outline=INK)
    )
    world.add_system(FlightSystem(bird, caption))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Controls").run()
