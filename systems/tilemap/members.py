"""Finds the entities that belong to a map, without looking at those of other maps."""

from collections.abc import Callable

from ecs_engine.components.tilemap import FromMap, MapSensor
from ecs_engine.core.world import World


class Members:
    """The entities with one kind of component, by the map that it names."""

    def __init__(
        self, world: World, kind: type[FromMap | MapSensor], on_change: Callable[[int], None] = lambda _: None
    ) -> None:
        """`update` calls `on_change` with each map whose members have changed."""
        self._world, self._table, self._watch = world, world.table(kind), world.watch(kind)
        self._map_of_row: dict[int, int] = {}
        self._rows_of_map: dict[int, set[int]] = {}
        self._on_change = on_change

    def of(self, entity: int) -> list[int]:
        """A map's members, in spawn order."""
        self.update()
        return sorted(self._world.row_entities[list(self._rows_of_map.get(entity, ()))].tolist())

    def update(self) -> None:
        if not (rows := self._watch.poll()).size:
            return
        for row in self._map_of_row.keys() & rows.tolist():
            self._on_change(entity := self._map_of_row.pop(row))
            self._rows_of_map[entity].remove(row)
            if not self._rows_of_map[entity]:
                del self._rows_of_map[entity]
        rows = rows[self._table.has(rows)]
        for row, entity in zip(rows.tolist(), self._table["map"][rows].tolist(), strict=True):
            self._on_change(entity)
            self._map_of_row[row] = entity
            self._rows_of_map.setdefault(entity, set()).add(row)
