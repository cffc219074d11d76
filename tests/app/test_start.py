"""What a small game imports before its first frame."""

import subprocess
import sys

GAME = """
import sys
from ecs_engine import App, World
from ecs_engine.components import Transform
from ecs_engine.systems import standard_systems
world = World(standard_systems())
world.spawn(Transform())
App(world).run(["--headless", "--frames", "1"])
print(*sys.modules)
"""


def test_a_library_is_not_imported_before_it_is_needed():
    imported = subprocess.check_output([sys.executable, "-c", GAME], text=True).split()
    heavy = {"PIL", "chardet", "hashlib", "msgspec", "platformdirs", "pygame", "xml", "zstandard"}
    assert not heavy & set(imported)
