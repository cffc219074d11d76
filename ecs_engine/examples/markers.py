"""Markers: named points on a sprite's frames, which carry things and fire triggers.

Left and right walk. M shows the markers.
"""

from ecs_engine import App, Assets, Drawing, DrawPass, System, World, assets
from ecs_engine.components import Animator, Attached, Backdrop, Camera, Markers, ParticleEffect
from ecs_engine.components import Pivot, ScreenAnchor, Sprite, Text, Transform, Velocity
from ecs_engine.events import MarkerTriggered, PlaySound
from ecs_engine.systems import burst, standard_systems

INK = (33, 26, 51)
DUST = ParticleEffect("platformer/dust.sheet.toml", clip="puff", life=0.4, speed=0, layer=2)


class WalkSystem(System):
    def process(self, dt: float) -> None:
        world, way = self.world, self.world.input.axis("move_x")
        for _, (velocity, sprite, animator) in world.query(Velocity, Sprite, Animator):
            velocity.x, animator.clip = 50 * way, "walk" if way else "idle"
            if way:
                sprite.flip_x = way < 0
        for trigger in world.events(MarkerTriggered):  # The sheet fires "footstep" at the marker "foot".
            burst(world, DUST, 1, trigger.position)
            world.emit(PlaySound("sounds/footstep.wav"))
        if world.input.pressed("key:m"):
            world.resource(Drawing).passes ^= DrawPass.MARKERS


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(0, 110), Sprite(f"platformer/{name}.png"), Backdrop())
    world.spawn(Transform(0, -16), Sprite("flappy/ground.png"), Backdrop())
    looks = Sprite("platformer/hero.sheet.toml", layer=1), Animator("idle")
    fox = world.spawn(Transform(), Velocity(), *looks, Markers())
    apple = Sprite("planet/apple.png", layer=2)
    world.spawn(Transform(scale_x=0.5, scale_y=0.5), apple, Attached(fox, "hand"))
    label = Text("     ← hand", pivot=Pivot.MIDDLE_LEFT, outline=INK, layer=3)
    world.spawn(Transform(scale_x=0.5, scale_y=0.5), label, Attached(fox, "hand", turn=False))
    world.spawn(Transform(), Camera(zoom=4, follow=fox, offset=(0, 22)))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("← → walk    M markers", outline=INK))
    world.add_system(WalkSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Markers").run()
