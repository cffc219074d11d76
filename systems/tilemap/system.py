"""Brings maps to life: their objects become entities, and their tiles collide."""

from dataclasses import dataclass, field

from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import FromMap, MapSensor, TileMap
from ecs_engine.core.system import Phase, System
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.systems.tilemap.collision import MapCollision
from ecs_engine.systems.tilemap.objects import checksums, match_objects
from ecs_engine.tables import NO_ROWS
from ecs_engine.tilemap.maps import LiveMap, ObjectSpawners, live_map, map_origin
from ecs_engine.tilemap.properties import warn_of_unreadable_settings


@dataclass(slots=True)
class _Built:
    """What has been worked out from one version of a map file."""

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
        self._maps, self._watch = world.table(TileMap), world.watch(TileMap, MapSensor)
        self._assets = world.assets if world.has_assets else None
        self._spawners, self._transforms = world.resource(ObjectSpawners), world.table(Transform)
        self._rows = NO_ROWS
        self._placed = False
        """Whether any of the maps, which are in `_rows`, had a Transform when their shapes were made."""
        self._sources: object = None
        """The version of the assets and the game's functions, at the last poll."""
        self._changes = self._populated = self._shaped = 0
        """How many polls have found a change, and how many had when objects and shapes last caught up."""
        self._unsubscribe = [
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
        if not len(self._maps) and not self._built:
            return
        self._poll()
        if self._populated != (changes := self._changes):
            for entity, (component,) in self.world.query(TileMap):
                self._populate(entity, component)
            self._populated = changes
        self._refresh_shapes()

    def process(self, dt: float) -> None:
        self._refresh_shapes()

    def _poll(self) -> None:
        """Count a change to any map or sensor, to the assets, or to the game's functions."""
        sources = self._assets and self._assets.version, self._spawners.by_class
        if self._watch.poll().size or sources != self._sources:
            self._changes, self._sources = self._changes + 1, sources

    def _populate(self, entity: int, component: TileMap) -> None:
        """Spawn and despawn a map's objects and sensors, until they match its file."""
        world, live = self.world, live_map(self.world, entity, component)
        built = self._build(entity, live)
        if component._spawned_of != component.name:
            self._despawn_from(entity)
            component._spawned, component._spawned_of = {}, component.name
        if component._edits_of not in (None, component.name):
            component._edits, component._edits_of = {}, None
        spawners = self._spawners.by_class
        if built.matched[0] is not spawners or built.matched[1] is not component._spawned:
            match_objects(world, entity, live.file, built.checksums, map_origin(world, entity))
            built.matched = spawners, component._spawned
            built.sensor_names = built.collision.sensor_names(spawners)
        sensors = self._sensors(entity)
        if sorted(sensors) != built.sensor_names and world.try_get(entity, TileMap) is component:
            world.despawn_many([sensors[name] for name in sorted(sensors.keys() - built.sensor_names)])
            for name in sorted(built.sensor_names - sensors.keys()):
                world.spawn(MapSensor(entity, name))

    def _refresh_shapes(self) -> None:
        """Bring LevelShapes up to date. It changes no state, so physics may call it before any query."""
        if not self._built and not len(self._maps):
            return
        world = self.world
        self._poll()
        stale = self._shaped != self._changes
        if not stale and (self._placed or True in self._transforms.has(self._rows)):
            stale = any(map_origin(world, e) != built.collision.origin for e, built in self._built.items())
        if stale:
            for entity in [entity for entity in self._built if world.try_get(entity, TileMap) is None]:
                self._built.pop(entity).collision.clear()
            spawned_classes = self._spawners.by_class
            for entity, (component,) in world.query(TileMap):
                collision = self._build(entity, live_map(world, entity, component)).collision
                collision.update(map_origin(world, entity), self._sensors(entity), spawned_classes)
            self._shaped, self._rows = self._changes, self._maps.rows
            self._placed = True in self._transforms.has(self._rows)

    def _build(self, entity: int, live: LiveMap) -> _Built:
        built = self._built.get(entity)
        if built is None or built.collision.live is not live:
            collision = MapCollision(self.world.resource(LevelShapes), entity, live)
            warn_of_unreadable_settings(live.file)
            if built:
                built.collision.clear()
            built = self._built[entity] = _Built(collision, checksums(live.file))
        return built

    def _sensors(self, entity: int) -> dict[str, int]:
        return {sensor.name: own for own, (sensor,) in self.world.query(MapSensor) if sensor.map == entity}

    def _on_add(self, entity: int, component: TileMap) -> None:
        # A copy of a map that is in play must not believe that its objects are out already.
        component._spawned_of = None

    def _despawn_from(self, entity: int) -> None:
        world, sources = self.world, self.world.table(FromMap)
        made = world.row_entities[sources.rows[sources["map"][sources.rows] == entity]]
        world.despawn_many([*made.tolist(), *self._sensors(entity).values()])
