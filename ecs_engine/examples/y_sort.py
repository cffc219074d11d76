"""Sorting by y: what stands lower on the screen is drawn in front.

The arrows or WASD walk among the trees.
"""

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import AABB, Animator, Body, Camera, Controller, Intent, Pivot, PlayerInput
from ecs_engine.components import ScreenAnchor, Sphere, Sprite, Text, TileMap, Transform, Velocity, YSort
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
PROPS = "tree", "tree_blossom", "pine", "pine", "bush", "rock"


class WalkSystem(System):
    def process(self, dt: float) -> None:
        for _, (controller, intent, sprite, animator) in self.world.query(
            Controller, Intent, Sprite, Animator
        ):
            sprite.flip_x = controller.facing < 0
            animator.clip = "walk" if intent.x or intent.y else "idle"


def build(world: World) -> None:
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    for name in world.random.choice(PROPS, 260):
        x, y = world.random.uniform((30, 30), (1120, 820))
        # The pivot is at the foot, since it is the Transform's y that counts.
        world.spawn(
            Transform(x, y), Sprite(f"planet/{name}.png", pivot=Pivot.BOTTOM_MIDDLE), YSort(), Sphere(4)
        )
    world.spawn(
        Transform(606, 440), Sprite("planet/house.png", pivot=Pivot.BOTTOM_MIDDLE), YSort(), AABB(40, 8)
    )
    steering = Controller(speed=80), Intent(), PlayerInput(), Sphere(4), Body(), Velocity()
    fox = world.spawn(
        Transform(576, 450), *steering, Sprite("platformer/hero.sheet.toml"), Animator("idle"), YSort()
    )
    world.spawn(Transform(), Camera(2, follow=fox, bounds=(0, 0, 1152, 864)))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Arrows walk", outline=INK))
    world.add_system(WalkSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Y-sort").run()
