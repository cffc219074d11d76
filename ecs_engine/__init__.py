"""An entity-component-system framework for 2D and 2.5D games.

Names are imported on first use, so that the pytest plugin costs other projects nothing. PYTEST_DONT_REWRITE
"""

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ecs_engine.app.app import App
    from ecs_engine.core.component import component
    from ecs_engine.core.errors import AssetError, EntityError, MissingError, SaveError
    from ecs_engine.core.registry import register
    from ecs_engine.core.scenes import Scenes
    from ecs_engine.core.settings import Settings
    from ecs_engine.core.state.slots import Saves, Slot
    from ecs_engine.core.state.snapshot import Snapshot
    from ecs_engine.core.system import Phase, System, idle_without
    from ecs_engine.core.world import World
    from ecs_engine.geometry.navmesh.mesh import NavMesh
    from ecs_engine.graphics.drawing import Drawing
    from ecs_engine.graphics.passes import DrawPass
    from ecs_engine.graphics.picture import Picture
    from ecs_engine.graphics.renderer import GLUnavailable, Renderer
    from ecs_engine.input.state import Input
    from ecs_engine.input.typing import Keystroke
    from ecs_engine.loaders.assets import Assets
    from ecs_engine.loaders.sheet import Sheet
    from ecs_engine.loaders.sheets import make_sheet
    from ecs_engine.loaders.tilemap import MapObject
    from ecs_engine.spatial.screen import Screen

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


class _CheckoutFinder:
    """Finds the subpackages that, in a checkout, lie beside this one."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in ("ecs_engine.assets", "ecs_engine.components", "ecs_engine.demos", "ecs_engine.systems"):
            return PathFinder.find_spec(name, [os.path.dirname(__path__[0])])
        return None


if find_spec(f"{__name__}.components") is None:
    # An editable install reaches the checkout through a link.
    __path__[0] = os.path.realpath(__path__[0])
    sys.meta_path.append(_CheckoutFinder)

_HOMES = {
    "App": "app.app",
    "AssetError": "core.errors",
    "Assets": "loaders.assets",
    "DrawPass": "graphics.passes",
    "Drawing": "graphics.drawing",
    "EntityError": "core.errors",
    "GLUnavailable": "graphics.renderer",
    "Input": "input.state",
    "Keystroke": "input.typing",
    "MapObject": "loaders.tilemap",
    "MissingError": "core.errors",
    "NavMesh": "geometry.navmesh.mesh",
    "Phase": "core.system",
    "Picture": "graphics.picture",
    "Renderer": "graphics.renderer",
    "SaveError": "core.errors",
    "Saves": "core.state.slots",
    "Scenes": "core.scenes",
    "Screen": "spatial.screen",
    "Settings": "core.settings",
    "Sheet": "loaders.sheet",
    "Slot": "core.state.slots",
    "Snapshot": "core.state.snapshot",
    "System": "core.system",
    "World": "core.world",
    "component": "core.component",
    "idle_without": "core.system",
    "make_sheet": "loaders.sheets",
    "register": "core.registry",
}

__all__ = [
    "App",
    "AssetError",
    "Assets",
    "DrawPass",
    "Drawing",
    "EntityError",
    "GLUnavailable",
    "Input",
    "Keystroke",
    "MapObject",
    "MissingError",
    "NavMesh",
    "Phase",
    "Picture",
    "Renderer",
    "SaveError",
    "Saves",
    "Scenes",
    "Screen",
    "Settings",
    "Sheet",
    "Slot",
    "Snapshot",
    "System",
    "World",
    "component",
    "idle_without",
    "make_sheet",
    "register",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
