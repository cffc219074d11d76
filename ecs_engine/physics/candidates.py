"""The broad phase of one step: what the narrow phase has to look at."""

from ecs_engine.core.world import World, log_of
from ecs_engine.physics.collision_world import CollisionWorld, Tier
from ecs_engine.physics.finding import PAIRS_PER_BODY, SPARE_PAIRS, find_pairs
from ecs_engine.physics.placing import BEFORE_SOLVING
from ecs_engine.physics.records import Pair


class Candidates:
    """A world resource."""

    def __init__(self) -> None:
        self._room = Pair.zeros(0)
        self.pairs = self._room
        """The dynamic bodies whose trips come near each other."""
        self._found_in: tuple[int, int] | None = None

    def find(self, world: World, space: CollisionWorld) -> None:
        """File this step's trips in the grid, and pair up the bodies."""
        count = 0
        if space.update() and len(space.proxies.movers):
            space.place_movers(BEFORE_SOLVING)
            space.insert_movers()
            first, end = space.levels[Tier.DYNAMIC :]
            if end > first:
                room = PAIRS_PER_BODY * len(space.proxies.bodies) + SPARE_PAIRS
                if len(self._room) < room:
                    self._room = Pair.zeros(room + room // 4)
                count = find_pairs(space.colliders, first, end, self._room[:room])
        self.pairs = self._room[:count]
        self._found_in = world.steps, log_of(world).turn

    def take(self, world: World, space: CollisionWorld) -> None:
        """`find`, unless the system just before this one did, so that nothing can have changed since."""
        if self._found_in != (world.steps, log_of(world).turn - 1):
            self.find(world, space)
        self._found_in = None
