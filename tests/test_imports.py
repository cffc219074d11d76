"""Imports point one way, and what is heavy waits until it is used."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"core", "geometry", "input", "assets", "_native"},
    {"tables", "compiling"},
    {"loaders", "graphics", "components", "events"},
    {"spatial"},
    {"animation", "audio", "physics", "tilemap", "ui"},
    {"systems"},
    {"app", "testing", "pytest_plugin", "packaging"},
    {"demos", "examples", "cli", "__main__"},
]
LEVEL = {package: level for level, packages in enumerate(LAYERS) for package in packages}
APP = LEVEL["app"]
PUBLIC = [
    "ecs_engine",
    *(f"ecs_engine.{name}" for name in ("components", "events", "systems", "tables", "testing", "assets")),
]


def sources():
    for folder in ("ecs_engine", "assets", "components", "demos", "systems"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = path.relative_to(ROOT).with_suffix("").parts
            yield path, parts[1:] if folder == "ecs_engine" else parts


def imports(node):
    """What a module imports from the engine when it runs, as (module, name)."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        if isinstance(child, ast.ImportFrom) and (child.module or "").startswith("ecs_engine"):
            yield from ((child.module, alias.name) for alias in child.names)
        yield from imports(child)


IMPORTS = [
    (own, module, name, [*module.split("."), name][1:])
    for path, own in sources()
    if own != ("__init__",)
    for module, name in imports(ast.parse(path.read_text("utf-8")))
]


def test_no_module_imports_from_a_layer_above_its_own():
    assert [(own, module) for own, module, _, to in IMPORTS if LEVEL.get(to[0], APP) > LEVEL[own[0]]] == []


def test_geometry_knows_nothing_of_entities():
    allowed = ("geometry",), ("core", "kernels"), ("core", "errors"), ("core", "fields")
    found = [(own, to) for own, _, _, to in IMPORTS if own[0] == "geometry"]
    assert [(own, to) for own, to in found if (to[0],) not in allowed and tuple(to[:2]) not in allowed] == []


def test_no_system_imports_another():
    between = [(own, to) for own, _, _, to in IMPORTS if own[0] == to[0] == "systems"]
    listing = ("__init__", "standard")
    assert [(own, to) for own, to in between if own[1] not in listing and to[1] != own[1]] == []


@pytest.mark.parametrize("games", ["demos", "examples"])
def test_games_use_the_public_api_only(games):
    used = [(module, name) for own, module, name, to in IMPORTS if own[0] == games != to[0]]
    public = {(module, name) for module in PUBLIC for name in importlib.import_module(module).__all__}
    assert used and set(used) - public <= {("ecs_engine", "assets")}


@pytest.mark.parametrize("package", PUBLIC)
def test_every_public_name_exists(package):
    module = importlib.import_module(package)
    assert all(hasattr(module, name) for name in module.__all__)


def test_a_game_without_physics_or_drawing_loads_neither():
    program = """
import sys
from ecs_engine import App, World
from ecs_engine.components import Transform, Velocity
from ecs_engine.systems import standard_systems
world = World(standard_systems())
world.spawn(Transform(), Velocity(1))
world.step()
print(sorted({"pygame", "OpenGL"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
