"""The planet, its sky, and what grows on it."""

import json

from ecs_engine import World
from ecs_engine.components import (
    Camera,
    Ease,
    KeepOnTop,
    Parent,
    Pivot,
    Planet,
    Polar,
    Spin,
    Sprite,
    Transform,
    Tween,
    Walker,
)
from ecs_engine.demos.planet.gardener import GROUND, PLANTS, SKY, spawn_gardener
from ecs_engine.systems import ground_distance

RADIUS = 110
VIEW_HEIGHT = 36

# The angles at which each picture stands.
GARDEN = {
    "house": (126,),
    "tree": (174, 337),
    "tree_blossom": (22, 262),
    "pine": (106, 196, 207, 293, 356),
    "bush": (146, 38, 245, 305),
    "rock": (235, 7),
    "rock_small": (78, 281),
    "flower_pink": (84, 139, 30, 276, 346),
    "flower_gold": (97, 112, 46, 181, 268),
    "mushroom_red": (188, 300),
    "mushroom_blue": (254, 15),
    "grass": (71, 91, 153, 213, 229, 287, 327, 1),
}


def on_ground(world: World, planet: int, angle: float, height: float = 0) -> tuple[Parent, Polar]:
    return Parent(planet), Polar(angle, ground_distance(world, planet, angle) + height)


def spawn_land(world: World) -> tuple[int, int, int]:
    """Return the planet, the gardener and the camera."""
    camera = world.spawn(Transform(0, VIEW_HEIGHT), Camera())
    heights = json.loads((world.assets.root / "planet/profile.json").read_text("utf-8"))
    planet = world.spawn(Transform(), Planet(RADIUS, heights), Sprite("planet/planet.png", layer=GROUND))
    for picture, angles in GARDEN.items():
        for angle in angles:
            # Sunk a little behind the ground, a flat base shows no gap on a slope.
            depth = 5 if picture == "house" else 2
            sprite = Sprite(f"planet/{picture}.png", pivot=Pivot.BOTTOM_MIDDLE, layer=PLANTS)
            world.spawn(*on_ground(world, planet, angle, -depth), sprite)

    gardener = spawn_gardener(world, planet, 90)
    world.add(planet, KeepOnTop(gardener))
    spawn_sky(world, planet, camera)
    return planet, gardener, camera


def spawn_sky(world: World, planet: int, camera: int) -> None:
    """It drifts by itself, and turns less than the planet does, which makes it look far away."""
    sky = world.spawn(
        Parent(camera),
        Transform(0, -VIEW_HEIGHT),
        Spin(1.5, follow=planet, parallax=0.4),
        Sprite("planet/sky.png", layer=SKY),
    )
    world.spawn(Parent(sky), Polar(35, 205), Sprite("planet/far_planet.png", layer=SKY))
    for angle in (12, 160, 215, 280):
        twinkle = Tween("Sprite.alpha", 0.3, 1 + angle / 300, Ease.IN_OUT_SINE, yoyo=True, times=0)
        world.spawn(Parent(sky), Polar(angle, 180), Sprite("planet/star.png", layer=SKY), twinkle)


def scenery(world: World) -> None:
    """Behind the title, the gardener takes a stroll."""
    _, gardener, camera = spawn_land(world)
    world.get(camera, Transform).y = 196
    world.add(gardener, Walker(30, move=1))
