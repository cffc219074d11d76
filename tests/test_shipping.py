"""The package as its users get it. Run these with `pytest -m shipping`."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.shipping

ROOT = Path(__file__).parents[1]
FLAGS = ["--headless", "--frames", "30", "--screenshot", "shot.png"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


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


@pytest.fixture(scope="module")
def scripts(wheel, tmp_path_factory):
    """The commands of a new environment that has the wheel."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", wheel, "pyinstaller", "pytest")
    return scripts


def test_the_wheel_holds_every_source_file_and_nothing_at_the_top_level(repository, wheel):
    tracked = run("git", "ls-files", "ecs_engine", "assets", "components", "demos", "systems", cwd=repository)
    expected = {"ecs_engine/" + name.removeprefix("ecs_engine/") for name in tracked.splitlines()}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_beside_a_games_own_modules(source, repository, scripts, tmp_path):
    if source == "git":
        run(scripts / "pip", "install", "--force-reinstall", "--no-deps", f"git+{repository.as_uri()}")
    for name in ("components", "systems", "assets", "demos"):
        (tmp_path / f"{name}.py").write_text(
            "raise SystemExit('the engine imported a file of the game')", "utf-8"
        )
    for command in ([scripts / "ecs-engine"], [scripts / "python", "-m", "ecs_engine"]):
        run(*command, "demo", "platformer", *FLAGS, cwd=tmp_path)
        (tmp_path / "shot.png").unlink()


def test_an_installed_engine_compiles_under_pytest_which_rewrites_its_modules(scripts, tmp_path):
    game, cache = tmp_path / "game", tmp_path / "cache"
    run(scripts / "ecs-engine", "new", game)
    run(scripts / "pytest", cwd=game, env=os.environ | {"ECS_ENGINE_CACHE": str(cache)})
    assert list(cache.glob("move_bodies_*"))


def test_a_frozen_game_finds_its_art_from_any_folder_and_compiles_once(scripts, tmp_path):
    game, cache, elsewhere = tmp_path / "game", tmp_path / "cache", tmp_path / "elsewhere"
    run(scripts / "ecs-engine", "new", game)
    run(scripts / "pyinstaller", "game.py", "--add-data", "art:art", "--windowed", cwd=game)
    shutil.move(game / "dist" / "game", elsewhere)
    shutil.rmtree(game)
    environment, listings = os.environ | {"ECS_ENGINE_CACHE": str(cache)}, []
    for renderer in ("software", "gl" if os.environ.get("ECS_ENGINE_REQUIRE_GL") else "auto"):
        run(elsewhere / "game", *FLAGS, "--renderer", renderer, cwd=tmp_path, env=environment)
        (tmp_path / "shot.png").unlink()
        listings.append({path.name: path.stat().st_mtime_ns for path in cache.iterdir()})
    assert any(name.startswith("move_bodies_") for name in listings[0]) and listings[0] == listings[1]
