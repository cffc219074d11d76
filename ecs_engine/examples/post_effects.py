"""Post effects: shaders over the whole picture, alone or in a chain. They need OpenGL.

The keys 1 to 5 turn each on and off.
"""

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Camera, Ease, PostEffect, ScreenAnchor
from ecs_engine.components import Sprite, Text, TileMap, Transform, Tween
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
EFFECTS: dict[str, dict[str, float]] = {
    "bloom": {"threshold": 0.8, "strength": 0.5},
    "blur": {"radius": 3},
    "grade": {"saturation": 0.2, "contrast": 1.2},
    "vignette": {"strength": 0.7},
    "crt": {},
}


class SwitchSystem(System):
    def process(self, dt: float) -> None:
        for _, (effect, text) in self.world.query(PostEffect, Text):
            effect.active ^= self.world.input.pressed(f"key:{effect.order}")
            text.color = (255, 210, 77) if effect.active else (154, 168, 196)


def build(world: World) -> None:
    world.spawn(TileMap("platformer/level.tmx"))
    world.spawn(Transform(250, 64), Sprite("platformer/hero.sheet.toml"), Animator("idle"))
    world.spawn(
        Transform(260, 135), Camera(), Tween("Transform.x", 700, 12, Ease.IN_OUT_SINE, times=0, yoyo=True)
    )
    for number, name in enumerate(EFFECTS, start=1):
        effect = PostEffect(name, EFFECTS[name], order=number, active=name in ("vignette", "crt"))
        # The HUD is drawn after the effects, so these labels stay sharp.
        world.spawn(
            effect, Transform(24, -6 - 14 * number), ScreenAnchor(), Text(f"{number} {name}", outline=INK)
        )
    world.add_system(SwitchSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Post effects").run()
