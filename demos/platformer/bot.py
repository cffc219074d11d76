"""A way through the platformer's level. It watches the world, and touches nothing but the input."""

from collections.abc import Callable, Iterator

from ecs_engine import World
from ecs_engine.components import Body, Controller, Transform, Velocity
from ecs_engine.demos.platformer.enemies import Enemy
from ecs_engine.demos.platformer.hero import Hero
from ecs_engine.demos.platformer.level import Lift

ACTIONS = "left", "right", "up", "down", "jump", "attack", "hook"

Moves = Iterator[str]


class Route:
    """Its moves are generators that yield the actions to hold for one step."""

    def __init__(self, world: World) -> None:
        [fox] = world.entities(Hero).tolist()
        self.place, self.velocity = world.get(fox, Transform), world.get(fox, Velocity)
        self.body, self.controller = world.get(fox, Body), world.get(fox, Controller)
        self.world, self.moves = world, self.whole_level()

    def press(self) -> None:
        world = self.world
        held = next(self.moves, "").split()
        if world.steps % 2 and self.enemy_ahead():
            held.append("attack")
        for action in ACTIONS:
            (world.input.press if action in held else world.input.release)(action)

    @property
    def column(self) -> float:
        return self.place.x / 16

    def enemy_ahead(self) -> bool:
        return any(
            0 < (other.x - self.place.x) * self.controller.facing < 48 and -12 < other.y - self.place.y < 36
            for _, (_, other) in self.world.query(Enemy, Transform)
        )

    def hold(self, actions: str, until: Callable[[], object]) -> Moves:
        while not until():
            yield actions

    def run(self, column: float, also: str = "") -> Moves:
        yield from self.hold(f"right {also}", lambda: self.column >= column)

    def stop(self) -> Moves:
        yield from self.hold("", lambda: self.body.grounded and not self.velocity.x)

    def jump(self, steer: str = "right") -> Moves:
        yield from self.hold(f"jump {steer}", lambda: self.velocity.y > 0 and not self.body.grounded)
        yield from self.hold(f"jump {steer}", lambda: self.body.grounded)
        yield steer

    def wall_jumps(self, height: float) -> Moves:
        toward = "right"
        yield from self.hold("right jump", lambda: self.velocity.y > 0)
        while self.place.y < height:
            if self.controller.wall and self.velocity.y < 0:
                toward = "left" if self.controller.wall > 0 else "right"
                yield ""
                yield f"jump {toward}"
            yield f"jump {toward}"

    def swing(self, let_go_at: float) -> Moves:
        yield from self.hold("right hook", lambda: self.column >= let_go_at)
        yield "right"

    def lift(self, index: int) -> Transform:
        return [place for _, (_, place) in self.world.query(Lift, Transform)][index]

    def whole_level(self) -> Moves:
        for stretch in (self.meadow, self.cave, self.ferry, self.ruins, self.keep):
            yield from stretch()

    def meadow(self) -> Moves:
        for take_off in (16.5, 42.8):
            yield from self.run(take_off)
            yield from self.jump()
        yield from self.run(60.7)  # The crate goes ahead, up to the cliff.
        yield from self.jump()
        yield from self.jump()

    def cave(self) -> Moves:
        yield from self.run(69.2)
        yield from self.stop()
        yield from self.hold("down jump", lambda: self.place.y < 60)
        yield from self.run(76)
        yield from self.run(87.5, "down")
        yield from self.run(90.5)
        yield from self.jump()
        yield from self.run(109.5)
        yield from self.wall_jumps(226)
        yield from self.hold("right jump", lambda: self.body.grounded)

    def ferry(self) -> Moves:
        yield from self.run(141.5)
        yield from self.stop()
        yield from self.hold("", lambda: self.lift(0).x < 144.7 * 16)
        yield from self.run(144)
        yield from self.hold("", lambda: self.column > 157.5)

    def ruins(self) -> Moves:
        yield from self.run(168.3)
        yield from self.hold("up", lambda: self.place.y >= 144 and self.body.grounded)
        yield from self.run(176.5)
        yield from self.swing(185)
        yield from self.run(203.5)
        yield from ["right jump"] * 10
        yield from self.swing(211)
        yield from ["right"] * 12
        yield from self.swing(222)

    def keep(self) -> Moves:
        yield from self.run(251.5)
        yield from self.stop()
        yield from self.hold("", lambda: self.lift(1).y < 80.1)
        yield from self.run(254.2)
        yield from self.hold("", lambda: self.place.y > 220)
        yield from self.run(265.8)
        yield from self.jump()
        yield from self.jump()
        yield from self.run(280)


def bot(world: World) -> None:
    """A Route is no dataclass, so as a resource it stays out of the game's state."""
    if world.try_resource(Route) is None:
        world.add_resource(Route(world))
    world.resource(Route).press()
