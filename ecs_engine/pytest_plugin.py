"""The test kit's pytest fixtures.

pytest imports this in every project that shares an environment with the engine. So it imports the engine only
inside a fixture, and has no hooks, options or autouse fixtures.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec

import pytest

if TYPE_CHECKING:
    from collections.abc import Callable

    from ecs_engine.testing import Sandbox

_Arguments = ParamSpec("_Arguments")


@pytest.fixture
def ecs_sandbox() -> "Iterator[Callable[..., Sandbox]]":
    """A function like `ecs_engine.testing.Sandbox(systems)`, whose worlds are closed after the test."""
    from ecs_engine.testing import Sandbox

    with ExitStack() as worlds:
        yield _closed_with(worlds, Sandbox)


@pytest.fixture
def ecs_picture(request: pytest.FixtureRequest, tmp_path: Path) -> "Callable[..., None]":
    """A function that compares an RGBA array with pictures/MODULE/TEST.png beside the test's file."""
    from ecs_engine.loaders.sheet import Pixels
    from ecs_engine.testing import assert_same_picture

    def compare(actual: Pixels, name: str = "", *, tolerance: int = 0, max_pixels: int = 0) -> None:
        __tracebackhide__ = True
        test = request.node.nodeid.partition("::")[2]
        stem = re.sub(r"[^\w.-]+", "-", f"{test} {name}").strip("-")
        reference = request.path.parent / "pictures" / request.path.stem / f"{stem}.png"
        assert_same_picture(actual, reference, tolerance=tolerance, max_pixels=max_pixels, folder=tmp_path)

    return compare


def _closed_with(worlds: ExitStack, make: "Callable[_Arguments, Sandbox]") -> "Callable[_Arguments, Sandbox]":
    return lambda *arguments, **options: worlds.enter_context(make(*arguments, **options))
