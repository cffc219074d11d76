import shutil
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from ecs_engine import Assets
from ecs_engine.assets import FOLDER
from ecs_engine.cli import DEMOS, main
from ecs_engine.cli.viewer import BORDER, MARKER, Viewer
from ecs_engine.components import Text
from ecs_engine.systems import standard_systems


def colours(path):
    pixels = Assets(path.parent).sheet(path.name).image(0)
    return set(map(tuple, np.unique(pixels[..., :3].reshape(-1, 3), axis=0).tolist()))


def test_demo_with_no_name_lists_them(capsys):
    main(["demo"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == list(DEMOS)


def test_a_misspelt_demo_gets_a_suggestion():
    with pytest.raises(SystemExit, match="Did you mean 'flappy'"):
        main(["demo", "flapy"])


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_runs_and_draws(name, tmp_path):
    main(["demo", name, "--headless", "--frames", "20", "--screenshot", str(tmp_path / "shot.png")])
    assert len(colours(tmp_path / "shot.png")) > 12


@pytest.mark.parametrize("name", DEMOS)
def test_a_headless_demo_leaves_its_title_and_is_played(name, monkeypatch):
    demo, steps = import_module(f"ecs_engine.demos.{name}"), []
    bot = demo.bot
    monkeypatch.setattr(demo, "bot", lambda world: (steps.append(world.steps), bot(world)))
    main(["demo", name, "--headless", "--frames", "40"])
    assert steps == list(range(len(steps))) and len(steps) > 35


def test_a_headless_demo_stops_at_its_ending_and_prints_it(capsys):
    main(["demo", "flappy", "--headless", "--frames", "5000"])
    assert "Score 20" in capsys.readouterr().out


def test_a_new_game_passes_its_tests_and_runs_from_any_folder(tmp_path):
    game = tmp_path / "my game"
    main(["new", str(game)])
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=game, check=True)
    flags = ["--headless", "--frames", "5", "--screenshot", "shot.png"]
    subprocess.run([sys.executable, game / "game.py", *flags], cwd=tmp_path, check=True)
    assert len(colours(tmp_path / "shot.png")) > 12


@pytest.mark.parametrize("target", [".", "game.py"])
def test_new_overwrites_nothing(tmp_path, target):
    (tmp_path / "game.py").write_text("mine", "utf-8")
    with pytest.raises(SystemExit, match=r"game\.py"):
        main(["new", str(tmp_path / target)])
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["mine"]


def test_new_fills_a_fresh_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    main(["new", str(tmp_path)])
    assert (tmp_path / "game.py").exists()


def test_view_draws_markers(tmp_path):
    flags = ["--headless", "--frames", "3", "--screenshot", str(tmp_path / "shot.png")]
    main(["view", str(FOLDER / "platformer" / "hero.sheet.toml"), *flags])
    assert MARKER in colours(tmp_path / "shot.png")


def test_view_draws_the_borders_of_a_pattern_of_nine_patches(tmp_path):
    shutil.copy(FOLDER / "platformer" / "coin.png", tmp_path / "coin1.png")
    (tmp_path / "a.sheet.toml").write_text('source = "coin*.png"\nborders = 3', "utf-8")
    flags = ["--headless", "--frames", "3", "--screenshot", str(tmp_path / "shot.png")]
    main(["view", str(tmp_path / "a.sheet.toml"), *flags])
    assert BORDER in colours(tmp_path / "shot.png")
    main(["view", str(tmp_path / "coin*.png"), *flags])
    assert BORDER not in colours(tmp_path / "shot.png")


def test_view_names_a_file_that_it_cannot_read(tmp_path):
    with pytest.raises(SystemExit, match=r"nothing\.png"):
        main(["view", str(tmp_path / "nothing.png"), "--headless", "--frames", "1"])


def test_the_viewer_shows_triggers_and_follows_a_save_that_renames_its_clip(ecs_sandbox, tmp_path):
    for name in ("hero.png", "hero.sheet.toml"):
        shutil.copy(FOLDER / "platformer" / name, tmp_path)
    world = ecs_sandbox([*standard_systems(), viewer := Viewer("hero.sheet.toml")], Assets(tmp_path))
    world.run(2, holding="down")
    assert "footstep" in [text.text for _, (text,) in world.query(Text)] and "▶ walk" in viewer.listing.text
    sheet = tmp_path / "hero.sheet.toml"
    sheet.write_text(sheet.read_text("utf-8").replace("clips.walk", "clips.stroll"), "utf-8")
    world.assets.reload_changed()
    world.step()
    assert "stroll" in viewer.listing.text and "▶ idle" in viewer.listing.text


def test_the_viewer_plays_every_public_sheet(ecs_sandbox, corpus):
    files = [path for path in corpus.rglob("*") if path.suffix in (".ase", ".aseprite", ".atlas", ".gif")]
    files += [*corpus.glob("starling/*/*.xml"), corpus / "aseprite/asefile/layers_and_tags_*.png"]
    for path in files:
        world = ecs_sandbox([*standard_systems(), viewer := Viewer(path.name)], Assets(path.parent))
        for _ in range(len(viewer.sheet.clips) + 1):
            world.run(2, holding="down")
            world.run(2, holding="left")
            world.step()
        assert viewer.heading.text.startswith(path.name)
    assert files
