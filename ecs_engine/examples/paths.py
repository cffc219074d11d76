"""Paths across a navigation mesh, made here from a grid.

A click sends the witch there, and the ghost chases her. Space shows the mesh.
"""

from dataclasses import dataclass
from itertools import pairwise

from ecs_engine import App, Assets, Drawing, DrawPass, NavMesh, Screen, System, World, assets
from ecs_engine.components import Animator, NavBody, PathFollower, ScreenAnchor
from ecs_engine.components import Sprite, Text, Transform, Velocity, YSort
from ecs_engine.systems import screen_to_world, standard_systems, world_position

INK = (33, 26, 51)
CELL = 24
MAZE = [
    "....................",
    ".######.#####.####..",
    ".#......#...#....#..",
    ".#.######.#.####.##.",
    ".#.#......#....#....",
    "...#.#########.####.",
    ".###.#.......#....#.",
    ".....#.#####.####.#.",
    ".#####.#...#......#.",
    ".......#.#...######.",
    ".........#..........",
]


@dataclass
class OrderSystem(System):
    witch: int

    def process(self, dt: float) -> None:
        world, follower = self.world, self.world.get(self.witch, PathFollower)
        if world.input.pressed("mouse:left"):
            follower.goal = world.resource(NavMesh).nearest(
                screen_to_world(world, world.input.mouse), radius=8
            )
        if world.input.pressed("jump"):
            world.resource(Drawing).passes ^= DrawPass.NAVMESH
        for start, end in pairwise([world_position(world, self.witch), *follower.corners]):
            world.resource(Drawing).line(start, end, (255, 210, 77), width=2, layer=0)


def build(world: World) -> None:
    world.resource(Screen).background = (36, 82, 84)
    world.add_resource(NavMesh.from_grid([[cell == "." for cell in row] for row in MAZE], CELL))
    for y, row in enumerate(reversed(MAZE)):
        for x in (x for x, cell in enumerate(row) if cell == "#"):
            hedge = Transform((x + 0.5) * CELL, (y + 0.5) * CELL, scale_x=1.25, scale_y=1.75)
            world.spawn(hedge, Sprite("planet/bush.png", layer=1), YSort())
    looks = Sprite("horde/witch.sheet.toml", layer=1), Animator("walk"), YSort()
    witch = world.spawn(Transform(12, 12), Velocity(), NavBody(8), PathFollower(90), *looks)
    looks = Sprite("horde/ghost.sheet.toml", layer=1), Animator("walk"), YSort()
    world.spawn(
        Transform(444, 108), Velocity(), NavBody(8), PathFollower(45, witch, stop_distance=20), *looks
    )
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Click to walk    Space shows the mesh", outline=INK))
    world.add_system(OrderSystem(witch))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Paths").run()
