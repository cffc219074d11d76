"""Collect every coin. Arrows or the stick run, Space or A jumps, Escape or Start pauses, and R restarts."""

from dataclasses import dataclass
from pathlib import Path

from ecs_engine import App, Assets, System, World, component
from ecs_engine.components import (
    AABB,
    Animator,
    Backdrop,
    Body,
    Controller,
    Gravity,
    Intent,
    Pivot,
    PlayerInput,
    ScreenAnchor,
    Sphere,
    Sprite,
    Text,
    Transform,
    Velocity,
)
from ecs_engine.events import PlaySound, SensorEntered
from ecs_engine.systems import OptionsSystem, standard_systems

ART = Path(__file__).parent / "art"
TILE = 16
LEVEL = """
#............................#
#.......................o.o..#
#......................#######
#................o...........#
#...............####.........#
#..........o.................#
#.........####...............#
#............................#
#..@..o..........##....o.....#
##############################
##############################
"""
GRASS, EARTH = 1, 5
INK = (33, 26, 51)


@component
class Coin:
    value: int = 1


@dataclass
class Score:
    points: int = 0


def build(world: World) -> int:
    """Fill a world with the game, and return the hero."""
    for layer, name in enumerate(("sky", "mountains", "forest"), start=-3):
        world.spawn(Transform(), Sprite(f"{name}.png", pivot=Pivot.BOTTOM_LEFT, layer=layer), Backdrop())
    blocks = places("#")
    for x, y in blocks:
        frame = EARTH if (x, y + TILE) in blocks else GRASS
        world.spawn(Transform(x, y), AABB(TILE, TILE), Sprite("tiles.sheet.toml", frame))
    for x, y in places("o"):
        world.spawn(
            Transform(x, y), Sphere(6, sensor=True), Coin(), Sprite("coin.sheet.toml"), Animator("spin")
        )
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Collect every coin", size=20, outline=INK))
    world.add_system(HeroSystem())
    world.add_system(CoinSystem())
    world.add_system(SceneSystem())
    x, y = places("@")[0]
    return world.spawn(
        *(Transform(x, y - TILE / 2), Velocity(), Gravity(), AABB(12, 28, offset=(0, 14)), Body()),
        *(Controller(speed=130, jump_height=56), Intent(), PlayerInput()),
        *(Sprite("hero.sheet.toml", layer=1), Animator("idle")),
    )


def places(mark: str) -> list[tuple[float, float]]:
    """The centre of each cell of the level that holds `mark`."""
    rows = enumerate(reversed(LEVEL.split()))
    cells = [(column, row) for row, line in rows for column, found in enumerate(line) if found == mark]
    return [((column + 0.5) * TILE, (row + 0.5) * TILE) for column, row in cells]


class HeroSystem(System):
    """Makes the hero look and sound like what it is doing."""

    def process(self, dt: float) -> None:
        for _, (controller, body, velocity, sprite, animator) in self.world.query(
            Controller, Body, Velocity, Sprite, Animator
        ):
            sprite.flip_x = controller.facing < 0
            if body.grounded:
                animator.clip = "walk" if velocity.x else "idle"
            else:
                animator.clip = "jump" if velocity.y > 0 else "fall"
            if controller.just_jumped:
                self.world.emit(PlaySound("jump.wav"))


class CoinSystem(System):
    """Turns touched coins into points."""

    def process(self, dt: float) -> None:
        world, score = self.world, self.world.resource(Score)
        for touch in world.events(SensorEntered):
            if coin := world.try_get(touch.sensor, Coin):
                score.points += coin.value
                world.despawn(touch.sensor)
                won = not any(world.query(Coin))
                world.emit(PlaySound("win.wav" if won else "coin.wav"))
                for _, (label,) in world.query(Text):
                    label.text = "You win!" if won else f"Coins: {score.points}"


class SceneSystem(System):
    def process(self, dt: float) -> None:
        if self.world.input.pressed("pause"):
            self.world.scenes.push(options)
        elif self.world.input.pressed("key:r"):
            self.world.scenes.switch(play)


def play() -> World:
    """A scene is a function that returns a world."""
    world = World(standard_systems(), assets=Assets(ART))
    build(world)
    return world


def options() -> World:
    """A scene with the volumes, full screen and the controls."""
    actions = {"left": "Left", "right": "Right", "jump": "Jump", "pause": "Pause"}
    return World([*standard_systems(), OptionsSystem(actions, sample="coin.wav")], assets=Assets(ART))


def main() -> None:
    # The player's settings are kept under this name, so choose one of your own.
    App(play(), title="My game", size=(480, 270), user_folder="My game").run()


if __name__ == "__main__":
    main()
