"""The cave: the world grows dark while the fox is in it, and the lights on the map begin to show."""

from collections.abc import Iterable

from ecs_engine import MapObject, System, World, component
from ecs_engine.components import Ambient, Ease, Light, Parent, Transform, Tween
from ecs_engine.demos.platformer.look import HERO

DAY, NIGHT = (255, 255, 255), (38, 34, 70)
FLAME, SPORES, SUN, GLOW = (255, 170, 90), (70, 150, 255), (255, 250, 230), (170, 155, 150)
DUSK = 0.6
"""How long it takes to grow dark, or light again."""


@component
class Lantern:
    """The fox's own light. `darkness` runs from 0 in the open to 1 in the cave."""

    darkness: float = 0


def spawn_torch(world: World, item: MapObject) -> None:
    # Each has a rhythm of its own, so that they do not flicker in step.
    flicker = Tween("Light.radius", 94, 0.14 + item.id % 5 * 0.02, Ease.IN_OUT_SINE, yoyo=True, times=0)
    world.spawn(Transform(item.x, item.y + 3), Light(88, FLAME, intensity=1.5), flicker)


def spawn_mushroom(world: World, item: MapObject) -> None:
    world.spawn(Transform(item.x, item.y - 2), Light(34, SPORES))


def spawn_sun(world: World, item: MapObject) -> None:
    """It keeps the daylight on the hill, and sends a shaft of it down the opening below."""
    world.spawn(Transform(item.x, item.y), Light(760, SUN, intensity=1.5))


class DarknessSystem(System):
    """Dims the Ambient light while the hero is inside one of the map's "dark" rectangles."""

    def __init__(self, hero: int, objects: Iterable[MapObject]) -> None:
        self.hero, self.areas = hero, [item for item in objects if item.class_name == "dark"]

    def setup(self) -> None:
        self.lantern = self.world.spawn(Transform(0, 10), Parent(self.hero), Light(96, GLOW), Lantern())
        # Sparkles and the words on signs are above the hero's layer, and stay bright.
        self.world.add_resource(Ambient(DAY, top_layer=HERO))

    def process(self, dt: float) -> None:
        place, lantern = self.world.get(self.hero, Transform), self.world.get(self.lantern, Lantern)
        inside = any(
            abs(place.x - area.x) <= area.width / 2 and abs(place.y - area.y) <= area.height / 2
            for area in self.areas
        )
        lantern.darkness = min(max(lantern.darkness + (dt if inside else -dt) / DUSK, 0), 1)
        self.world.resource(Ambient).color = tuple(
            round(day + (night - day) * lantern.darkness) for day, night in zip(DAY, NIGHT, strict=True)
        )
