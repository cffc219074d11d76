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
