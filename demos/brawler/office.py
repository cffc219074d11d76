"""The office. +x is to the right, +y is away from the camera and +z is up."""

from dataclasses import dataclass

from ecs_engine import NavMesh, World
from ecs_engine.components import (
    AABB,
    Animator,
    Backdrop,
    Block,
    Floor,
    Parallax,
    Parent,
    Pivot,
    Sprite,
    Transform,
)

Point = tuple[float, float, float]

BACK_WALL, WALL_HEIGHT, PANEL = 256, 80, 64
UPSTAIRS = 32
TOWER_HEIGHT = 256
LOW = 24
"""Furniture up to this height can be jumped on."""
FURNITURE_LAYER = 0b10


def art(name: str) -> str:
    return f"brawler/{name}.png"


# A prop is fitted once, and then placed as often as you like.


@dataclass(frozen=True)
class Prop:
    """A solid box, drawn with any `side` and `top`, and with `pictures` at points from its foot."""

    size: Point
    side: str = ""
    top: str = ""
    pictures: tuple[tuple[str, Point], ...] = ()

    def place(self, world: World, x: float, y: float, z: float = 0) -> list[Point]:
        """Spawn one, and return its footprint."""
        width, length, height = self.size
        prop = world.spawn(
            Transform(x, y, z), AABB(*self.size, offset=(0, 0, height / 2), layer=FURNITURE_LAYER)
        )
        if self.side:
            world.add(prop, Block(art(self.side), *self.size, top=art(self.top), offset=(0, 0, height / 2)))
        for name, point in self.pictures:
            sprite = Sprite(art(name), pivot=Pivot.BOTTOM_MIDDLE, face_camera=True)
            world.spawn(Transform(*point), Parent(prop), sprite)
        corners = (-1, -1), (1, -1), (1, 1), (-1, 1)
        return [(x + right * width / 2, y + back * length / 2, z) for right, back in corners]


DESK = Prop(
    (64, 32, 16),
    "desk_side",
    "desk_top",
    (("monitor", (-10, 0, 16)), ("papers", (18, -6, 16)), ("chair", (14, 17, 2))),
)
TABLE = Prop((32, 32, 16), "panelling", "desk_top", (("papers", (0, -4, 16)),))
CABINETS = Prop((32, 16, 32), "cabinet_front", "cabinet_top", (("papers", (-6, -3, 32)),))
COPIER = Prop((32, 24, 24), "copier_side", "cabinet_top")
VENDING_MACHINE = Prop((32, 16, 48), "vending_machine", "cabinet_top")
PLANT = Prop((14, 14, 30), pictures=(("plant", (0, -4, 0)),))
COOLER = Prop((14, 14, 36), pictures=(("water_cooler", (0, -4, 0)),))

FURNITURE: dict[Prop, list[tuple[float, ...]]] = {
    DESK: [(128, 164), (280, 164), (200, 64), (608, 200, UPSTAIRS)],
    TABLE: [(470, 40), (570, 40)],
    CABINETS: [(16, 248), (208, 248), (240, 248)],
    COPIER: [(368, 12)],
    VENDING_MACHINE: [(592, 136), (624, 136)],
    PLANT: [(7, 71), (103, 7), (377, 249), (633, -25), (455, 249, UPSTAIRS), (633, 249, UPSTAIRS)],
    COOLER: [(185, 249), (569, 137)],
}

PANELS = ("window", "lift", "chart", "window", "lift", "window", "", "chart", "lift", "window")


def build_office(world: World) -> list[int]:
    """Spawn the office, give the world its navigation mesh, and return the lifts."""
    floor = world.assets.navmesh("brawler/floor.obj", scale=16)
    _lay_floors(world, floor)
    low: list[list[Point]] = []
    tall: list[list[Point]] = []
    for prop, points in FURNITURE.items():
        (low if prop.size[2] <= LOW else tall).extend(prop.place(world, *point) for point in points)
    # Paths go round all the furniture. A hole stops bodies too, at any height, unless it is for paths only.
    world.add_resource(floor.without(*tall).without(*low, paths_only=True))
    _raise_tower(world)
    return _raise_walls(world)


def _lay_floors(world: World, floor: NavMesh) -> None:
    """Draw the mesh's own triangles, so that what you see is what you can walk on."""
    triangles = floor.triangles
    lowest, highest = triangles[:, :, 2].min(axis=1), triangles[:, :, 2].max(axis=1)
    for name, chosen in (("carpet", highest == 0), ("ramp", lowest < highest), ("red_carpet", lowest > 0)):
        world.spawn(Transform(), Floor(art(name), triangles[chosen]))
    a, b, c, d = (384, -32, 0), (640, -32, 0), (640, 144, 0), (384, 144, 0)
    world.spawn(Transform(), Floor(art("tiles"), [(a, b, c), (a, c, d)]))
    side_of_ramp = (384, 144, 0), (448, 144, 0), (448, 144, UPSTAIRS)
    world.spawn(Transform(), Floor(art("panelling"), [side_of_ramp]))
    _block(world, "panelling", (448, 144, 0), (640, BACK_WALL, UPSTAIRS), top="red_carpet")
    for x in range(448, 640, PANEL):
        world.spawn(Transform(x, 145, UPSTAIRS), Sprite(art("railing"), pivot=Pivot.BOTTOM_LEFT))


def _raise_tower(world: World) -> None:
    for left, front, right in ((0, 64, 96), (96, 0, 384), (384, -32, 644)):
        _block(world, "facade", (left - 4, front - 4, -TOWER_HEIGHT - 1), (right + 4, BACK_WALL + 8, -1))
    city = Sprite(art("city"), face_camera=True)
    world.spawn(Transform(140, 640, -345), city, Backdrop(), Parallax(x=0.1, y=0))


def _raise_walls(world: World) -> list[int]:
    for front, back, z in ((-32, 144, 0), (144, BACK_WALL + 8, UPSTAIRS)):
        _block(world, "wall", (640, front, z), (648, back, z + WALL_HEIGHT))
    lifts = []
    for index, panel in enumerate(PANELS):
        x = index * PANEL
        z = UPSTAIRS if x >= 448 else 0
        name = f"wall_{panel}" if panel in ("window", "chart") else "wall"
        _block(world, name, (x, BACK_WALL, z), (x + PANEL, BACK_WALL + 8, z + WALL_HEIGHT))
        if panel == "lift":
            doors = Sprite("brawler/lift.sheet.toml"), Animator("shut")
            lifts.append(world.spawn(Transform(x + PANEL / 2, BACK_WALL - 0.5, z), *doors))
    return lifts


def _block(world: World, side: str, low: Point, high: Point, top: str = "cabinet_top") -> None:
    """A Block from one corner to the other. It is only drawn: the mesh keeps everyone in."""
    middle = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    width, length, height = (b - a for a, b in zip(low, high, strict=True))
    world.spawn(Transform(*middle), Block(art(side), width, length, height, top=art(top)))
