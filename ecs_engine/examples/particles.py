"""Particles and blending: a fire that glows, smoke that darkens, and fireworks.

A click sets off a firework.
"""

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Blend, Emitter, ParticleEffect
from ecs_engine.components import ScreenAnchor, Sprite, Text, Timer, Transform
from ecs_engine.events import TimerFired
from ecs_engine.systems import burst, standard_systems

INK = (33, 26, 51)
DOT = "ui/particle_round.png"
FIRE = ParticleEffect(
    DOT, life=(0.4, 0.9), speed=(30, 70), angle=(75, 105), area=(22, 4), scale=(3, 1), alpha=(0.6, 0),
    colors=((255, 150, 60), (220, 50, 30)), blend=Blend.ADD, layer=2,
)  # fmt: skip
SMOKE = ParticleEffect(
    DOT, life=3, speed=(20, 40), angle=(70, 100), scale=(2, 7), alpha=(0.3, 0),
    colors=((90, 90, 110),), blend=Blend.MULTIPLY, layer=1,
)  # fmt: skip
FIREWORKS = [
    ParticleEffect(
        DOT, life=(0.8, 1.5), speed=(20, 150), drag=2, gravity=(0, -40), scale=(0.8, 0.4), alpha=(1, 1, 0),
        colors=((255, 255, 255), color, color), blend=Blend.ADD,
    )
    for color in ((255, 90, 120), (90, 190, 255), (255, 200, 70))
]  # fmt: skip


class FireworkSystem(System):
    def process(self, dt: float) -> None:
        world = self.world
        effect = FIREWORKS[world.steps % len(FIREWORKS)]
        if world.input.pressed("mouse:left"):
            burst(world, effect, 300, world.input.mouse)
        if world.events(TimerFired):
            burst(world, effect, 200, world.random.uniform((60, 150), (420, 230)))


def build(world: World) -> None:
    world.spawn(Transform(240, 220), Sprite("planet/sky.png", tint=(130, 130, 160)), Timer(0.72))
    world.spawn(Transform(240, 135), Sprite("platformer/forest.png", tint=(90, 90, 150)))
    world.spawn(Transform(240, 16), Sprite("flappy/ground.png", tint=(150, 130, 170)))
    world.spawn(
        Transform(170, 32, scale_x=2, scale_y=2), Sprite("platformer/hero.sheet.toml"), Animator("idle")
    )
    world.spawn(
        Transform(240, 36), Sprite("platformer/lift.png", tint=(150, 90, 70)), Emitter(FIRE, rate=160)
    )
    world.spawn(Transform(240, 60), Emitter(SMOKE, rate=20))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Click for a firework", outline=INK))
    world.add_system(FireworkSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Particles").run()
