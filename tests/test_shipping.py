"""The package as its users get it. Run these with `pytest -m shipping`."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from benchmarks.startup import LARGEST_ENVIRONMENT, size_of

pytestmark = pytest.mark.shipping

ROOT = Path(__file__).parents[1]
FLAGS = ["--frames", "30", "--screenshot", "shot.png"]

SCRIPTED_RUN = """
import sys
from pathlib import Path
from ecs_engine.core.kernels import COMPILED
from ecs_engine.demos import platformer
from playthrough import play_through
assert Path(COMPILED.__file__).is_relative_to(sys.prefix)
print(play_through(platformer, platformer.bot, Path.cwd(), limit=4000))
"""

TYPED_GAME = """
from typing import assert_type
from components import OWN
from ecs_engine import App, World, added
from ecs_engine.assets import FOLDER
from ecs_engine.components import Transform
from ecs_engine.components.added import ANSWER
from ecs_engine.demos.platformer import make_app
from ecs_engine.systems import standard_systems
from ecs_engine.systems.added import ANSWER as AGAIN
world = World(standard_systems())
assert_type(world.get(world.spawn(Transform()), Transform).x, float)
assert_type(make_app(), App)
assert_type(FOLDER.name, str)
print(OWN + added.ANSWER + ANSWER + AGAIN)
"""


@pytest.fixture(autouse=True, scope="module")
def _as_a_user():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("PYTHONPATH", "ECS_ENGINE_JIT"):
            patch.delenv(name, raising=False)
        yield


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree's files, without the litter of earlier builds."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for command in ("init", "add -A", "-c user.name=test -c user.email=test@example.com commit -m test"):
        run("git", *command.split(), cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, repository)
    return next(folder.glob("*.whl"))


def new_environment(folder):
    """Returns the folder of its commands."""
    run(sys.executable, "-m", "venv", folder)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def test_the_wheel_holds_the_source_and_one_extension_for_every_python(repository, wheel):
    tracked = run("git", "ls-files", "ecs_engine", "assets", "components", "demos", "systems", cwd=repository)
    expected = {"ecs_engine/" + name.removeprefix("ecs_engine/") for name in tracked.splitlines()}
    expected.add("ecs_engine/_native" + (".pyd" if os.name == "nt" else ".abi3.so"))
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected
    assert "-cp311-abi3-" in wheel.name


def without_a_compiler(folder):
    """Variables whose PATH has nothing but git."""
    if os.name == "nt":
        pytest.skip("Windows does not find its compiler through the PATH")
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return {name: value for name, value in os.environ.items() if name != "CC"} | {"PATH": str(folder)}


@pytest.mark.parametrize("compiler", ["system", "none"])
def test_a_git_install_opens_the_platformer_and_finishes_its_level(compiler, repository, tmp_path):
    variables = without_a_compiler(tmp_path / "path") if compiler == "none" else os.environ
    scripts, game = new_environment(tmp_path / "venv"), tmp_path / "game"
    log = run(scripts / "pip", "install", "-v", f"git+{repository.as_uri()}", env=variables)
    assert ("ziglang-" in log) == (compiler == "none")
    assert size_of(tmp_path / "venv") <= LARGEST_ENVIRONMENT

    game.mkdir()
    for name in ("components", "systems", "assets", "demos"):
        (game / f"{name}.py").write_text("raise SystemExit('the engine imported a game file')", "utf-8")
    for command in ([scripts / "ecs-engine"], [scripts / "python", "-m", "ecs_engine"]):
        run(*command, "demo", "platformer", *FLAGS, cwd=game, env=variables)
        (game / "shot.png").unlink()
    shutil.copy(ROOT / "tests" / "demos" / "playthrough.py", game)
    assert "You made it!" in run(scripts / "python", "-c", SCRIPTED_RUN, cwd=game, env=variables)


def test_without_pythons_headers_the_error_says_what_to_install(repository, tmp_path):
    headless = {"ECS_ENGINE_TARGET": "manylinux2014_aarch64", "ECS_ENGINE_TARGET_PYTHON": str(tmp_path)}
    with pytest.raises(AssertionError, match=r"has no Python\.h\.\s+Debian or Ubuntu: sudo apt install"):
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, env=os.environ | headless)


def test_an_editable_install_is_typed_and_follows_edits(repository, tmp_path):
    checkout, game = tmp_path / "checkout", tmp_path / "game"
    run("git", "clone", repository, checkout)
    scripts = new_environment(tmp_path / "venv")
    run(scripts / "pip", "install", "-e", checkout)
    for folder in ("ecs_engine", "components", "systems"):
        (checkout / folder / "added.py").write_text("ANSWER = 42\n", "utf-8")
    game.mkdir()
    (game / "components.py").write_text("OWN = 1\n", "utf-8")
    (game / "game.py").write_text(TYPED_GAME, "utf-8")
    assert run(scripts / "python", "game.py", cwd=game).split() == ["127"]
    python = shutil.which("python", path=scripts)
    run(sys.executable, "-m", "mypy", "--strict", "--python-executable", python, "game.py", cwd=game)
    run(sys.executable, "-m", "pyright", "--pythonpath", python, "game.py", cwd=game)


def test_a_new_game_passes_its_tests_and_frozen_finds_its_art_from_any_folder(wheel, tmp_path):
    scripts, game, elsewhere = new_environment(tmp_path / "venv"), tmp_path / "game", tmp_path / "elsewhere"
    run(scripts / "pip", "install", wheel, "pyinstaller", "pytest")
    run(scripts / "ecs-engine", "new", game)
    run(scripts / "pytest", cwd=game)
    run(scripts / "pyinstaller", "game.py", "--add-data", "art:art", "--windowed", cwd=game)
    shutil.move(game / "dist" / "game", elsewhere)
    shutil.rmtree(game)
    assert list(elsewhere.rglob("ecs_engine/graphics/effects/bloom.glsl"))
    for renderer in ("software", "gl" if os.environ.get("ECS_ENGINE_REQUIRE_GL") else "auto"):
        run(elsewhere / "game", "--headless", *FLAGS, "--renderer", renderer, cwd=tmp_path)
        (tmp_path / "shot.png").unlink()
