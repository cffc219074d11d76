"""No text file is read or written in the locale's encoding, which on Windows is not UTF-8."""

import ast
import os
import subprocess
import sys

import pytest

from tests.test_docs import BLOCK, PAGES, ROOT

FOLDERS = ("ecs_engine", "assets", "components", "demos", "systems", "tests", "benchmarks", "docs")


def uses_the_locale(call):
    """Ruff's rule for this sees only calls on a literal `Path(...)`."""
    if any(keyword.arg == "encoding" for keyword in call.keywords):
        return False
    name = ast.unparse(call.func)
    if name == "open" or name.lower().endswith("path.open"):
        modes = call.args[1:2] if name == "open" else call.args[:1]
        return not any("b" in ast.unparse(mode) for mode in modes)
    return (name.rpartition(".")[2], len(call.args)) in (("read_text", 0), ("write_text", 1))


def lines_that_use_the_locale(code):
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    return [call.lineno for call in calls if uses_the_locale(call)]


@pytest.mark.parametrize("code", ["a.read_text()", "(a / b).write_text(c)", "open(a)", "path.open('w')"])
def test_each_way_to_use_the_locale_is_seen(code):
    assert lines_that_use_the_locale(code) == [1]


def test_all_code_names_its_encoding():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]
    # The benchmarks install their peers in .environments.
    programs = [(path, path.read_text("utf-8")) for path in paths if ".environments" not in path.parts]
    for page in PAGES:
        programs += [
            (page, code) for kind, code in BLOCK.findall(page.read_text("utf-8")) if kind == "python"
        ]
    assert [f"{path}:{line}" for path, code in programs for line in lines_that_use_the_locale(code)] == []


def test_a_path_that_the_output_cannot_encode_is_still_reported(tmp_path):
    command = [sys.executable, "-m", "ecs_engine", "new", tmp_path / "игра"]
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed.startswith(b"Wrote a game into")


def test_a_game_prints_a_title_and_a_replay_that_the_output_cannot_encode(tmp_path):
    program = """
import sys
from ecs_engine import App, World
for flags in (["--record", sys.argv[1]], ["--replay", sys.argv[1]], ["--help"]):
    App(World(), title=sys.argv[1]).run(["--headless", "--frames", "2", *flags])
"""
    command = [sys.executable, "-c", program, tmp_path / "игра"]
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"\u0430: 2 of 2 steps replayed identically" in printed and b"usage:" in printed
