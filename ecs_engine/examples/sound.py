"""Music, sound effects, and a sound that has a place in the world.

The mouse moves the listening fox. The keys 1 to 8 play a scale, and M pauses the music.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, Drawing, System, World, assets
from ecs_engine.components import Animator, Ease, Lifetime, Listener, Music, ScreenAnchor
from ecs_engine.components import Sound, Sprite, Text, Transform, Tween, Velocity
from ecs_engine.events import PlaySound
from ecs_engine.systems import standard_systems, world_position

INK = (33, 26, 51)
SCALE = 0, 2, 4, 5, 7, 9, 11, 12  # semitones
REACH = 170


@dataclass
class BandSystem(System):
    fox: int
    bat: int

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        if keys.mouse_moved:
            world.get(self.fox, Transform).x = keys.mouse[0]
        for number, semitones in enumerate(SCALE, start=1):
            if keys.pressed(f"key:{number}"):
                world.emit(PlaySound("sounds/coin.wav", pitch=2 ** (semitones / 12) / 2))
                star = Sprite("planet/star.png"), Tween("Sprite.alpha", 0, 1), Lifetime(1)
                world.spawn(Transform(60 + 40 * number, 150), Velocity(y=40 + 6 * semitones), *star)
        for _, (music,) in world.query(Music):
            music.paused ^= keys.pressed("key:m")
        for ring in range(3):
            share = (world.time / 2 + ring / 3) % 1
            color = (255, 255, 255, int(255 * (1 - share)))
            world.resource(Drawing).circle(world_position(world, self.bat), REACH * share, color, width=2)


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 135), Sprite(f"platformer/{name}.png"))
    world.spawn(Transform(240, 16), Sprite("flappy/ground.png"))
    world.spawn(Music("sounds/music_planet.wav", volume=0.4, fade=1))
    looks = Sprite("platformer/hero.sheet.toml"), Animator("idle")
    fox = world.spawn(Transform(150, 32, scale_x=2, scale_y=2), *looks, Listener())
    wings = Sound("sounds/flap.wav", loop=True, reach=REACH)
    flight = Tween("Transform.x", 420, 5, Ease.IN_OUT_SINE, times=0, yoyo=True)
    bat = world.spawn(Transform(60, 110), Sprite("platformer/bat.sheet.toml"), Animator("fly"), wings, flight)
    world.spawn(
        Transform(8, -6),
        ScreenAnchor(),
        Text("The mouse moves the fox    1 to 8 play    M pauses the music", outline=INK),
    )
    world.add_system(BandSystem(fox, bat))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Sound").run()
