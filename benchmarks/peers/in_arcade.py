"""Arcade's sides. It opens no window unless it draws, and then one without multisampling."""

from collections.abc import Sequence
from itertools import cycle
from math import dist, hypot
from typing import Any

import arcade
from PIL import Image

from benchmarks.trial import DT, Numbers, Trial


def _walls(places: Sequence[Sequence[float]], side: int) -> arcade.SpriteList[arcade.Sprite]:
    walls: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(
        use_spatial_hash=True, spatial_hash_cell_size=2 * side
    )
    walls.extend(arcade.SpriteSolidColor(side, side, x, y) for x, y in places)
    return walls


def walkers(tiles: Numbers, tile: int, walkers: Numbers, size: tuple[int, int], gravity: float) -> Trial:
    """Arcade measures speed in pixels a step, and has an engine for each walker."""
    walls, engines = _walls(tiles, tile), []
    for x, y, speed in walkers:
        sprite = arcade.SpriteSolidColor(*size, x, y)
        sprite.change_x = speed * DT
        engines.append(arcade.PhysicsEnginePlatformer(sprite, walls=walls, gravity_constant=gravity * DT**2))

    def step() -> None:
        for engine in engines:
            engine.update()

    return Trial(step, lambda: [engine.player_sprite.position for engine in engines])


class Disc(arcade.BasicSprite):
    """The lightest kind of sprite, moved and animated in one call."""

    __slots__ = "frame", "frames", "played", "rate", "vx", "vy"

    def __init__(
        self, frames: list[arcade.Texture], x: float, y: float, vx: float, vy: float, rate: float
    ) -> None:
        super().__init__(frames[0], center_x=x, center_y=y)
        self.frames, self.vx, self.vy, self.rate, self.played, self.frame = frames, vx, vy, rate, 0.0, 0

    def update(self, delta_time: float = DT, *args: object, **kwargs: object) -> None:
        x, y = self.position
        self.position = x + self.vx * delta_time, y + self.vy * delta_time
        self.played += self.rate * delta_time
        frame = int(self.played) % len(self.frames)
        if frame != self.frame:
            self.frame, self.texture = frame, self.frames[frame]


def make_discs(
    sprites: Numbers, frames: list[bytes], side: int, fps: float, screen: tuple[int, int]
) -> arcade.SpriteList[Disc]:
    images = [Image.frombytes("RGBA", (side, side), frame) for frame in frames]
    textures = [arcade.Texture(image, hit_box_algorithm=arcade.hitbox.algo_bounding_box) for image in images]
    discs: arcade.SpriteList[Disc] = arcade.SpriteList(capacity=len(sprites))
    discs.extend(Disc(textures, x, y, vx, vy, speed * fps) for x, y, vx, vy, speed in sprites)
    return discs


def sprites_stepped(**scene: Any) -> Trial:
    discs = make_discs(**scene)
    return Trial(discs.update, lambda: [[*disc.position, disc.frame] for disc in discs])


def sprites_drawn(**scene: Any) -> Trial:
    window = arcade.Window(*scene["screen"], antialiasing=False, visible=False)
    discs = make_discs(**scene)

    def step() -> None:
        discs.update()
        window.clear()
        discs.draw(pixelated=True)
        window.ctx.finish()

    return Trial(step, lambda: arcade.get_image().tobytes())


def paths(plan: list[list[bool]], cell: int, radius: int, trips: Numbers) -> Trial:
    """Arcade's grid has its nodes at the cells' corners, so the plan is moved by half a cell."""
    rows, columns = len(plan), len(plan[0])
    desks = [
        [x * cell, y * cell] for y, row in enumerate(plan[::-1]) for x, free in enumerate(row) if not free
    ]
    agent = arcade.SpriteSolidColor(2 * radius, 2 * radius)
    barriers = arcade.AStarBarrierList(
        agent, _walls(desks, cell), cell, 0, (columns - 1) * cell, 0, (rows - 1) * cell
    )
    found: list[Any] = []

    def step() -> None:
        found[:] = [arcade.astar_calculate_path((x, y), (to_x, to_y), barriers) for x, y, to_x, to_y in trips]

    return Trial(step, lambda: [[(x + cell / 2, y + cell / 2) for x, y in path or ()] for path in found])


class Chaser(arcade.BasicSprite):
    __slots__ = ("wounds",)

    def __init__(self, texture: arcade.Texture, x: float, y: float) -> None:
        super().__init__(texture, center_x=x, center_y=y)
        self.wounds = 0


class Shot(arcade.BasicSprite):
    __slots__ = "age", "struck", "vx", "vy"

    def __init__(self, texture: arcade.Texture, x: float, y: float, vx: float, vy: float) -> None:
        super().__init__(texture, center_x=x, center_y=y)
        self.vx, self.vy, self.age, self.struck = vx, vy, 0.0, set[Chaser]()


def _square(radius: float) -> arcade.Texture:
    image = Image.new("RGBA", (int(2 * radius),) * 2)
    return arcade.Texture(image, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def horde(chasers: Numbers, guns: Numbers, walk: Numbers, shots: int, rules: dict[str, float]) -> Trial:
    """Neighbours come from the list's spatial hash, and are tested as discs: hit boxes are far slower.

    The chasers follow the engine's two rules, in one pass where it makes three. Shots are not swept.
    """
    radius, stride, shot_reach = rules["radius"], rules["speed"] * DT, rules["radius"] + rules["shot_radius"]
    body, bullet, reach = _square(radius), _square(rules["shot_radius"]), 2 * radius
    crowd = arcade.SpriteList[Chaser](use_spatial_hash=True, spatial_hash_cell_size=int(reach))
    crowd.extend(Chaser(body, x, y) for x, y in chasers)
    assert crowd.spatial_hash is not None
    near, flying = crowd.spatial_hash.get_sprites_near_sprite, arcade.SpriteList[Shot]()
    hero, fired = cycle(walk), 0

    def chase(goal_x: float, goal_y: float) -> None:
        for chaser in crowd:
            x, y = chaser.position
            distance = hypot(goal_x - x, goal_y - y) or 1
            heading_x, heading_y = (goal_x - x) / distance, (goal_y - y) / distance
            push_x = push_y = blocked = 0.0
            for other in near(chaser):
                other_x, other_y = other.position
                dx, dy = other_x - x, other_y - y
                if 0 < (distance := hypot(dx, dy)) < reach:
                    depth = reach / distance - 1
                    push_x, push_y = push_x - dx * depth, push_y - dy * depth
                    if (ahead := dx * heading_x + dy * heading_y) > 0:
                        blocked += ahead * depth
            move = max(stride - blocked, 0)
            chaser.position = x + heading_x * move + push_x / 2, y + heading_y * move + push_y / 2

    def fly(shot: Shot) -> None:
        x, y = shot.position
        shot.position = place = x + shot.vx * DT, y + shot.vy * DT
        shot.age += DT
        for chaser in near(shot):
            if dist(place, chaser.position) < shot_reach and chaser not in shot.struck:
                chaser.wounds += 1
                shot.struck.add(chaser)
                if len(shot.struck) > rules["pierce"]:
                    return flying.remove(shot)
        if shot.age >= rules["shot_life"]:
            flying.remove(shot)

    def step() -> None:
        nonlocal fired
        chase(*next(hero))
        while len(flying) < shots:
            flying.append(Shot(bullet, *guns[fired % len(guns)]))
            fired += 1
        for shot in list(flying):
            fly(shot)

    return Trial(step, lambda: ([[*chaser.position, chaser.wounds] for chaser in crowd], fired))


def first_frame(picture: str, physics: bool) -> Trial:
    window = arcade.Window(960, 540, antialiasing=False)
    hero, shown = arcade.Sprite(picture, center_x=100, center_y=100), arcade.SpriteList[arcade.Sprite]()
    hero.change_y = -1
    shown.append(hero)
    if physics:
        arcade.PhysicsEnginePlatformer(hero, walls=_walls([[100, 0]], 16)).update()
    else:
        shown.update()
    window.clear()
    shown.draw()
    window.flip()
    window.ctx.finish()
    window.close()
    return Trial(lambda: None, lambda: hero.center_y)
