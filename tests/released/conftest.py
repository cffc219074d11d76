"""The demos change, but what was stored from them needs the rules and the level that they had then.

data/demos.zip is the release's `git archive` of demos/ and of the maps and sheet descriptions in assets/.
"""

import shutil
import sys
import zipfile

import pytest

import ecs_engine
from ecs_engine.assets import FOLDER
from ecs_engine.core import registry
from tests.released.values import DATA


@pytest.fixture(scope="module")
def released_demos(tmp_path_factory):
    """Puts the release's demos, a program written against it, in the place of today's."""
    folder = tmp_path_factory.mktemp("release")
    shutil.copytree(FOLDER, folder / "assets", ignore=shutil.ignore_patterns("source", "__pycache__"))
    with zipfile.ZipFile(DATA / "demos.zip") as archive:
        archive.extractall(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ecs_engine.assets.FOLDER", folder / "assets")
        patch.setattr("ecs_engine.demos.__path__", [str(folder / "demos")])
        patch.setattr(registry, "_known", {n: k for n, k in registry._known.items() if ".demos." not in n})
        patch.setattr(registry, "_seen", registry._seen.copy())
        todays, attributes = _take_demo_modules(), vars(ecs_engine.demos).copy()
        yield
        _take_demo_modules()
        sys.modules.update(todays)
        vars(ecs_engine.demos).clear()
        vars(ecs_engine.demos).update(attributes)


def _take_demo_modules():
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith("ecs_engine.demos.")}
