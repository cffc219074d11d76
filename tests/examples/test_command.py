"""The command that lists, runs and copies the examples."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ecs_engine.cli import main
from ecs_engine.cli.examples import FOLDER, descriptions
from tests.drawing import offscreen
from tests.examples import test_plays

NAMES = list(descriptions())
FLAGS = ["--headless", "--frames", "20", "--screenshot", "shot.png"]


def screenshot():
    with Image.open("shot.png") as picture:
        return np.array(picture.convert("RGBA"))


def test_it_lists_every_example(capsys):
    main(["example"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_of_each_draws_without_opengl(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["example", name, "--copy"])
    monkeypatch.setattr(sys, "argv", [f"{name}.py", *FLAGS, "--renderer", "software"])
    runpy.run_path(f"{name}.py", run_name="__main__")
    assert len(np.unique(screenshot().view(np.uint32))) > 8


@pytest.mark.parametrize("name", ["materials", "post_effects"])
def test_the_command_runs_one_whose_shaders_change_the_picture(name, tmp_path, monkeypatch):
    offscreen(1, 1, "gl").close()
    monkeypatch.chdir(tmp_path)
    main(["example", name, *FLAGS, "--renderer", "software"])
    plain = screenshot()
    main(["example", name, *FLAGS, "--renderer", "gl"])
    assert (abs(screenshot().astype(int) - plain) > 60).any(axis=2).sum() > 1000


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_short_and_played_and_its_copy_hides_no_module(name):
    assert len((FOLDER / f"{name}.py").read_text("utf-8").splitlines()) <= 80
    assert hasattr(test_plays, f"test_{name}") and name not in sys.stdlib_module_names


def test_a_copy_runs_from_another_folder_with_its_shader(tmp_path):
    folder = tmp_path / "my games" / "é"
    main(["example", "materials", "--copy", str(folder)])
    assert sorted(path.name for path in folder.iterdir()) == ["materials.glsl", "materials.py"]
    subprocess.run([sys.executable, folder / "materials.py", *FLAGS], cwd=tmp_path, check=True)
    assert (tmp_path / "shot.png").exists()


def test_a_copy_overwrites_nothing_and_writes_all_or_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("materials.py").write_text("mine", "utf-8")
    with pytest.raises(SystemExit, match=r"materials\.py exists, so nothing was written"):
        main(["example", "materials", "--copy"])
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {"materials.py": "mine"}
    with pytest.raises(SystemExit, match="cannot copy heap into"):
        main(["example", "heap", "--copy", "materials.py"])


@pytest.mark.parametrize("flags", [[], ["--copy"]])
def test_a_misspelt_name_gets_a_hint(flags):
    with pytest.raises(SystemExit, match=r"no example 'lihgt'\. Did you mean 'light'"):
        main(["example", "lihgt", *flags])


@pytest.mark.parametrize("args", [["--copy", "heap"], ["heap", "--copy", "--headless"]])
def test_a_copy_needs_a_name_and_takes_no_flags(args, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["example", *args])
    assert not list(tmp_path.iterdir())
