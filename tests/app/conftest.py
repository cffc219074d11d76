from contextlib import ExitStack

import pytest

from ecs_engine.app.app import App


@pytest.fixture
def play():
    """Run a world headless, and return the App."""

    def run(world, *args, bot=None, **settings):
        app = App(world, **settings)
        app.run(["--headless", *args], bot=bot)
        return app

    return run


@pytest.fixture
def sit():
    """Open a world in a window, and return its Desk. One step has run."""
    from tests.app.desk import Desk

    with ExitStack() as desks:
        yield lambda *args, **settings: desks.enter_context(Desk(*args, **settings))
