"""Brings maps to life: their objects become entities, and their tiles collide."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ecs_engine.components.tilemap import FromMap, MapSensor, TileMap
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.loaders.tilemap import Tilemap
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.systems.tilemap.collision import MapCollision
from ecs_engine.systems.tilemap.objects import checksums, match_objects
from ecs_engine.tilemap.maps import ObjectSpawners, live_map, map_origin
from ecs_engine.tilemap.properties import warn_of_unreadable_settings


@dataclass(slots=True)
class _Built:
    """What has been worked out from one version of a map file."""

    file: Tilemap
    collision: MapCollision
    checksums: dict[str, int]
    sensor_names: list[str] = field(default_factory=list)
    matched: tuple[object, object] = (None, None)
    """The game's functions and the spawned objects, as they were when the two last agreed."""


class TileMapSystem(System):
    """Spawns the objects of each map, and gives physics the shapes of those that are orthogonal.

    Reads TileMap, Transform and the functions from `register_object`. Writes LevelShapes, and spawns and
    despawns entities with FromMap and MapSensor. Objects spawn as a step begins. Shapes are
    brought up to date then, and again before anything moves.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        world = self.world
        self._built: dict[int, _Built] = {}
        self._maps = store_of(world).table(TileMap)
        self._unsubscribe: list[Callable[[], None]] = [
            world.on_add(TileMap, self._on_add),
            world.on_remove(TileMap, lambda entity, _: self._despawn_from(entity)),
        ]
        world.resource(LevelShapes).refreshers.append(self._refresh_shapes)

    def close(self) -> None:
        for unsubscribe in self._unsubscribe:
            unsubscribe()
        self.world.resource(LevelShapes).refreshers.remove(self._refresh_shapes)
        while self._built:
            self._built.popitem()[1].collision.clear()

    def before_step(self) -> None:
        if len(self._maps):
            for entity, (component,) in self.world.query(TileMap):
                self._populate(entity, component)
        self._refresh_shapes()

    def process(self, dt: float) -> None:
        self._refresh_shapes()

    def _populate(self, entity: int, component: TileMap) -> None:
        world = self.world
        built = self._build(entity, live_map(world, entity, component).file)
        if component._spawned_of != component.name:
            self._despawn_from(entity)
            component._spawned, component._spawned_of = {}, component.name
        if component._edits_of not in (None, component.name):
            component._edits, component._edits_of = {}, None
        spawners = world.resource(ObjectSpawners).by_class
        if built.matched[0] is not spawners or built.matched[1] is not component._spawned:
            match_objects(world, entity, built.file, built.checksums, map_origin(world, entity))
            built.matched = spawners, component._spawned
            built.sensor_names = built.collision.sensor_names(spawners)
        sensors = self._sensors(entity)
        if sorted(sensors) != built.sensor_names and world.try_get(entity, TileMap) is component:
            for name in sorted(sensors.keys() - built.sensor_names):
                world.despawn(sensors[name])
            for name in sorted(built.sensor_names - sensors.keys()):
                world.spawn(MapSensor(entity, name))

    def _refresh_shapes(self) -> None:
        """Changes no state, so physics may call it whenever it is asked a question."""
        if not len(self._maps) and not self._built:
            return
        world = self.world
        for entity in [entity for entity in self._built if world.try_get(entity, TileMap) is None]:
            self._built.pop(entity).collision.clear()
        taken = world.resource(ObjectSpawners).by_class
        for entity, (component,) in world.query(TileMap):
            live = live_map(world, entity, component)
            collision = self._build(entity, live.file).collision
            collision.update(live, map_origin(world, entity), self._sensors(entity), taken)

    def _build(self, entity: int, file: Tilemap) -> _Built:
        built = self._built.get(entity)
        if built is None or built.file is not file:
            collision = MapCollision(self.world.resource(LevelShapes), entity, file)
            warn_of_unreadable_settings(file)
            if built:
                built.collision.clear()
            built = self._built[entity] = _Built(file, collision, checksums(file))
        return built

    def _sensors(self, entity: int) -> dict[str, int]:
        return {sensor.name: own for own, (sensor,) in self.world.query(MapSensor) if sensor.map == entity}

    def _on_add(self, entity: int, component: TileMap) -> None:
        # A copy of a map that is in play must not believe that its objects are out already.
        component._spawned_of = None

    def _despawn_from(self, entity: int) -> None:
        world = self.world
        made = [own for own, (source,) in world.query(FromMap) if source.map == entity]
        for own in [*made, *self._sensors(entity).values()]:
            world.despawn(own)
