"""Tile maps, and the entities that come from them."""

from dataclasses import KW_ONLY, field

from ecs_engine.components.color import WHITE, Color
from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity, Int32, Name, Names, OptionalName


@component
class TileMap:
    """A Tiled map or LDtk level, with its lower left corner at the entity's position, or else at the origin.

    It is drawn under the sprites of `layer`, except for Tiled layers with a `sprite_layer` property. In the
    layers that `solid` names, each tile without a shape fills its cell. Assigning `name` changes the level:
    the old map's entities and edited tiles go.
    """

    name: Name
    layer: Int32 = 0
    _: KW_ONLY
    tint: Color = WHITE
    visible: bool = True
    smooth: bool = False
    solid: Names = ()
    y_sort: Names = ()
    """The layers whose tiles are sorted with the sprites that have a YSort."""
    _edits: dict[str, bytes] = field(default_factory=dict)
    """The changed cells of each chunk."""
    _edits_of: OptionalName = None
    _spawned: dict[str, int] = field(default_factory=dict)
    """A checksum of each object that has been spawned. Its identity tells whether it has changed."""
    _spawned_of: OptionalName = None
    _in_world: bool = False
    """Whether it is a level of a TileWorld, and so need not have every layer that `solid` names."""


@component
class TileWorld:
    """The levels of a Tiled .world file or an LDtk world, each a TileMap while it is near a camera's view.

    A level is spawned within `margin` pixels of a view, and dropped beyond twice that. It keeps its edited
    tiles, and its objects whose entities were gone stay gone. Only LDtk's levels of one `depth` are loaded.
    The other fields are those of every level.
    """

    name: Name
    layer: Int32 = 0
    _: KW_ONLY
    margin: float = 64
    depth: Int32 = 0
    tint: Color = WHITE
    visible: bool = True
    smooth: bool = False
    solid: Names = ()
    y_sort: Names = ()
    _levels: dict[str, int] = field(default_factory=dict)
    """The entity of each level that is loaded."""
    _dropped: dict[str, tuple[dict[str, bytes], dict[str, int]]] = field(default_factory=dict)
    """The `_edits` and `_spawned` with which each level that was dropped comes back."""
    _levels_of: OptionalName = None


@component
class FromMap:
    """Marks an entity that was spawned for the object `id` of a map. It lives no longer than either."""

    map: Entity
    id: int


@component
class MapSensor:
    """Stands for every sensor of one class in a map, so that a sensor event can say what was touched."""

    map: Entity
    name: Name
