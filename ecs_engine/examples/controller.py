"""The character controller: running, jumping, slopes, crouching, ladders and wall jumps.

Left and right run, Space jumps, down crouches, and up climbs.
"""

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import AABB, Animator, Body, Camera, Controller, Gravity, Intent
from ecs_engine.components import PlayerInput, ScreenAnchor, Sprite, Text, TileMap, Transform, Velocity
from ecs_engine.systems import standard_systems, teleport

INK = (33, 26, 51)


class FoxSystem(System):
    """Picks the clip that shows what the controller is doing."""

    def process(self, dt: float) -> None:
        for fox, (controller, body, velocity, animator) in self.world.query(
            Controller, Body, Velocity, Animator
        ):
            self.world.get(fox, Sprite).flip_x = controller.facing < 0
            if controller.climbing:
                animator.clip = "climb"
            elif controller.wall_sliding:
                animator.clip = "wall_slide"
            elif not body.grounded:
                animator.clip = "jump" if velocity.y > 0 else "fall"
            elif controller.crouching:
                animator.clip = "crawl" if velocity.x else "crouch"
            else:
                animator.clip = "walk" if velocity.x else "idle"
            if self.world.get(fox, Transform).y < -40:
                teleport(self.world, fox, (88, 120))


def build(world: World) -> None:
    world.spawn(TileMap("platformer/level.tmx"))
    moves = Controller(speed=140, jump_height=56, crouch_height=14, wall_slide_speed=50, wall_jump_speed=150)
    body = AABB(12, 28, offset=(0, 14)), Body(), Velocity(), Gravity()
    looks = Sprite("platformer/hero.sheet.toml", layer=1), Animator("idle")
    fox = world.spawn(Transform(88, 64), moves, Intent(), PlayerInput(), *body, *looks)
    bounds = (0, 0, *world.assets.tilemap("platformer/level.tmx").grid.size)
    world.spawn(Transform(), Camera(follow=fox, smoothing=0.15, bounds=bounds))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("← → run    Space jumps    ↓ crouches", outline=INK))
    world.add_system(FoxSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Controller").run()
