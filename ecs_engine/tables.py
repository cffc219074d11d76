"""What a system needs in order to work on many entities at once. The built-in systems use nothing else."""

from ecs_engine.core.changes import Watch
from ecs_engine.core.columns import Columns
from ecs_engine.core.component import derived, entity_of
from ecs_engine.core.events import EventColumns
from ecs_engine.core.fields import (
    NO_ROWS,
    Array,
    Entity,
    Int32,
    Name,
    Names,
    OptionalName,
    Owner,
    Rows,
    Source,
    Stored,
    grown,
)
from ecs_engine.core.names import code_of, name_of
from ecs_engine.core.requirements import require_components
from ecs_engine.core.selection import Selection
from ecs_engine.core.table import Table

__all__ = [
    "NO_ROWS",
    "Array",
    "Columns",
    "Entity",
    "EventColumns",
    "Int32",
    "Name",
    "Names",
    "OptionalName",
    "Owner",
    "Rows",
    "Selection",
    "Source",
    "Stored",
    "Table",
    "Watch",
    "code_of",
    "derived",
    "entity_of",
    "grown",
    "name_of",
    "require_components",
]
