"""Every snippet in the README and the manual runs, and every link leads somewhere."""

import importlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from ecs_engine.cli.examples import descriptions

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README.md"), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w/.-]+\.\w+)\n")
GAME_FLAGS = ["--headless", "--frames", "30"]


def run(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_run(page, tmp_path):
    """A block that starts with `# name.ext` or `// name.ext` is that file. The rest make one program."""
    text = page.read_text("utf-8")
    program = [""] * (text.count("\n") + 1)
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if named := FILE_NAME.match(code):
            (tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / named[1]).write_text(code, "utf-8")
        elif language == "python":
            # At the page's own line numbers, for the sake of tracebacks.
            first = text.count("\n", 0, block.start(2))
            program[first : first + code.count("\n")] = code.splitlines()
    games = [path.name for path in tmp_path.glob("*.py") if "App(" in path.read_text("utf-8")]
    if any(program):
        (tmp_path / "page.py").write_text("\n".join(program), "utf-8")
        run(tmp_path, "page.py", *GAME_FLAGS)
    for game in games:
        run(tmp_path, game, *GAME_FLAGS)
    tests = [
        path.name for path in tmp_path.glob("*.py") if re.search("^def test_", path.read_text("utf-8"), re.M)
    ]
    if tests:
        run(tmp_path, "-m", "pytest", "-q", *tests)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_reference_is_up_to_date():
    script = runpy.run_path(ROOT / "docs" / "make_reference.py")
    assert script["PAGE"].read_text("utf-8") == script["reference"](), "run python docs/make_reference.py"


@pytest.mark.parametrize("package", ["", ".components", ".events", ".systems", ".tables", ".testing"])
def test_the_reference_has_every_public_name(package):
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    names = importlib.import_module(f"ecs_engine{package}").__all__
    assert [name for name in names if not re.search(rf"`{name}[`(]", reference)] == []


def test_the_gallery_describes_every_example():
    gallery = (ROOT / "docs" / "examples.md").read_text("utf-8")
    rows = re.findall(r"examples/(\w+)\.py\)<br>(.*) \|", gallery)
    assert dict(rows) == {name: about.splitlines()[0] for name, about in descriptions().items()}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
