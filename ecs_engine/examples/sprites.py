"""Sprites, and the clips that animate them.

Left and right pick the fox's clip, up and down change its speed, and Space turns it round.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Sprite, Text, Transform
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
FOX = "platformer/hero.sheet.toml"
CAST = {"beetle": "walk", "checkpoint": "on", "flag": "wave"}


@dataclass
class ClipSystem(System):
    fox: int
    caption: int

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        sprite, animator = world.get(self.fox, Sprite), world.get(self.fox, Animator)
        clips = list(world.assets.sheet(FOX).clips)
        turn = keys.pressed("right") - keys.pressed("left")
        animator.clip = clips[(clips.index(animator.clip) + turn) % len(clips)]
        animator.speed += 0.25 * (keys.pressed("up") - keys.pressed("down"))
        sprite.flip_x ^= keys.pressed("jump")
        if animator.finished:
            animator.restart()
        world.get(self.caption, Text).text = f"← {animator.clip} →\nspeed {animator.speed:g}"


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 135), Sprite(f"platformer/{name}.png"))
    world.spawn(Transform(240, 16), Sprite("flappy/ground.png"))
    for x, (name, clip) in zip((50, 120, 390), CAST.items(), strict=True):
        place = Transform(x, 32, scale_x=2, scale_y=2)
        world.spawn(place, Sprite(f"platformer/{name}.sheet.toml"), Animator(clip))
    fox = world.spawn(Transform(240, 32, scale_x=4, scale_y=4), Sprite(FOX), Animator("walk"))
    caption = world.spawn(Transform(240, 215), Text("", size=20, outline=INK))
    world.add_system(ClipSystem(fox, caption))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Sprites").run()
