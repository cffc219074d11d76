"""Brings maps to life: their objects become entities, and their tiles collide."""

from dataclasses import dataclass, field

from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import FromMap, MapSensor, TileMap, TileWorld
from ecs_engine.core.system import Phase, System
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.spatial.hierarchy import SubtreeWatch
from ecs_engine.systems.tilemap.collision import MapCollision
from ecs_engine.systems.tilemap.members import Members
from ecs_engine.systems.tilemap.objects import checksums, match_objects
from ecs_engine.systems.tilemap.streaming import stream_levels
from ecs_engine.tilemap.maps import ObjectSpawners, live_map, map_origin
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

    Reads TileMap, TileWorld, Transform, Camera and the functions from `register_object`. Writes LevelShapes,
    and spawns and despawns a world's levels and entities with FromMap and MapSensor. Levels and objects spawn
    as a step begins. Shapes are brought up to date then, and again before anything moves.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        world = self.world
        self._built: dict[int, _Built] = {}
        self._maps, self._watch = world.table(TileMap), world.watch(TileMap)
        self._worlds = world.table(TileWorld)
        self._transforms, self._moves = world.table(Transform), SubtreeWatch(world, Transform)
        self._objects, self._sensors = Members(world, FromMap), Members(world, MapSensor, self._note_change)
        self._assets = world.assets if world.has_assets else None
        self._spawners = world.resource(ObjectSpawners)
        self._sources: object = None
        """The version of the assets and the game's functions, at the last poll."""
        self._entity_of_row: dict[int, int] = {}
        self._placed = False
        """Whether any map had a Transform at the last look."""
        self._unpopulated: set[int] = set()
        self._unshaped: set[int] = set()
        """The maps whose objects, and whose shapes, have yet to catch up with a change."""
        self._unsubscribe = [
            world.on_add(TileMap, self._on_add),
            world.on_remove(TileMap, lambda entity, _: self._despawn_from(entity)),
            world.on_add(TileWorld, _forget_levels),
            world.on_remove(TileWorld, lambda _, gone: world.despawn_many(list(gone._levels.values()))),
        ]
        world.resource(LevelShapes).refreshers.append(self._refresh_shapes)

    def close(self) -> None:
        for unsubscribe in self._unsubscribe:
            unsubscribe()
        self.world.resource(LevelShapes).refreshers.remove(self._refresh_shapes)
        while self._built:
            self._built.popitem()[1].collision.clear()

    def before_step(self) -> None:
        if len(self._worlds):
            stream_levels(self.world, self._objects)
        if not len(self._maps) and not self._built:
            return
        self._poll()
        if self._unpopulated:
            maps = self.world.entities(TileMap).tolist()
            self._unpopulated.intersection_update(maps)
            for entity in maps:
                if entity in self._unpopulated and (component := self.world.try_get(entity, TileMap)):
                    self._unpopulated.remove(entity)
                    try:
                        self._populate(entity, component)
                    except BaseException:
                        self._unpopulated.add(entity)
                        raise
                    self._poll()
        self._refresh_shapes()

    def process(self, dt: float) -> None:
        self._refresh_shapes()

    def _poll(self) -> None:
        """Note the maps that have changed. New assets, or new functions of the game's, may change any."""
        sources = self._assets and self._assets.version, self._spawners.by_class
        if sources != self._sources:
            self._sources = sources
            self._watch.reset()
        self._sensors.update()
        if (rows := self._watch.poll()).size:
            self._unshaped.update(map(self._entity_of_row.pop, self._entity_of_row.keys() & rows.tolist()))
            rows = rows[self._maps.has(rows)]
            for row, entity in zip(rows.tolist(), self.world.row_entities[rows].tolist(), strict=True):
                self._entity_of_row[row] = entity
                self._note_change(entity)

    def _note_change(self, entity: int) -> None:
        self._unpopulated.add(entity)
        self._unshaped.add(entity)

    def _populate(self, entity: int, component: TileMap) -> None:
        """Spawn and despawn a map's objects and sensors, until they match its file."""
        world, live = self.world, live_map(self.world, entity, component)
        built = self._build(entity, component)
        if component._spawned_of != component.name:
            self._despawn_from(entity)
            component._spawned, component._spawned_of = {}, component.name
        if component._edits_of not in (None, component.name):
            component._edits, component._edits_of = {}, None
        spawners = self._spawners.by_class
        if built.matched[0] is not spawners or built.matched[1] is not component._spawned:
            match_objects(world, entity, live.file, built.checksums, self._objects)
            built.matched = spawners, component._spawned
            built.sensor_names = built.collision.sensor_names(spawners)
        sensors = self._sensors_of(entity)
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
        was_placed, self._placed = self._placed, True in self._transforms.has(self._maps.rows)
        if (was_placed or self._placed) and (moved := self._moves.poll()).size:
            self._unshaped.update(world.row_entities[moved[self._maps.has(moved)]].tolist())
        for entity in sorted(self._unshaped) if self._unshaped else ():
            if component := world.try_get(entity, TileMap):
                collision = self._build(entity, component).collision
                collision.update(map_origin(world, entity), self._sensors_of(entity), self._spawners.by_class)
            elif entity in self._built:
                self._built.pop(entity).collision.clear()
            self._unshaped.remove(entity)

    def _build(self, entity: int, component: TileMap) -> _Built:
        built, live, solid = self._built.get(entity), live_map(self.world, entity, component), component.solid
        if built is None or built.collision.live is not live or built.collision.solid != solid:
            collision = MapCollision(self.world.resource(LevelShapes), entity, live, component)
            warn_of_unreadable_settings(live.file)
            if built:
                built.collision.clear()
            built = self._built[entity] = _Built(collision, checksums(live.file))
        return built

    def _sensors_of(self, entity: int) -> dict[str, int]:
        return {self.world.get(sensor, MapSensor).name: sensor for sensor in self._sensors.of(entity)}

    def _on_add(self, entity: int, component: TileMap) -> None:
        # A copy of a map that is in play must not believe that its objects are out already.
        component._spawned_of = None

    def _despawn_from(self, entity: int) -> None:
        self.world.despawn_many([*self._objects.of(entity), *self._sensors.of(entity)])


def _forget_levels(entity: int, component: TileWorld) -> None:
    """A copy of a world that is in play must not take the original's levels for its own."""
    component._levels, component._dropped = {}, {}
