"""The command that lists, runs and copies the examples, and the gallery that shows them."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from ecs_engine.cli import main
from ecs_engine.cli.examples import FOLDER, descriptions
from tests.examples import test_plays

NAMES = list(descriptions())
DOCS = Path(__file__).parents[2] / "docs"


def test_it_lists_every_example(capsys):
    main(["example"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]] == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_an_example_runs_and_draws(name, tmp_path):
    shot = tmp_path / "shot.png"
    main(["example", name, "--headless", "--frames", "20", "--screenshot", str(shot)])
    with Image.open(shot) as picture:
        assert len(picture.getcolors(480 * 270)) > 8


@pytest.mark.parametrize("name", NAMES)
def test_an_example_is_short_and_played_and_its_copy_hides_no_module(name):
    assert len((FOLDER / f"{name}.py").read_text("utf-8").splitlines()) <= 80
    assert hasattr(test_plays, f"test_{name}") and name not in sys.stdlib_module_names


def test_a_copy_runs_from_another_folder_with_its_shader(tmp_path):
    folder = tmp_path / "my games" / "é"
    main(["example", "materials", "--copy", str(folder)])
    assert sorted(path.name for path in folder.iterdir()) == ["materials.glsl", "materials.py"]
    flags = ["--headless", "--frames", "2", "--screenshot", "shot.png"]
    subprocess.run([sys.executable, folder / "materials.py", *flags], cwd=tmp_path, check=True)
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
    with pytest.raises(SystemExit, match="no example 'lihgt'. Did you mean 'light'"):
        main(["example", "lihgt", *flags])


@pytest.mark.parametrize("args", [["--copy", "heap"], ["heap", "--copy", "--headless"]])
def test_a_copy_needs_a_name_and_takes_no_flags(args, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        main(["example", *args])
    assert not list(tmp_path.iterdir())


def test_the_gallery_is_up_to_date():
    script = runpy.run_path(str(DOCS / "make_gallery.py"))
    assert script["PAGE"].read_text("utf-8") == script["gallery"](), "run python -m docs.make_gallery"
    assert sorted(name for names in script["SECTIONS"].values() for name in names) == NAMES
