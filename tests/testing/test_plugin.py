"""The fixtures, as another project's pytest run meets them."""

import pytest

from ecs_engine.testing.pictures import UPDATE_VARIABLE

pytest_plugins = ["pytester"]


@pytest.fixture
def run(pytester, monkeypatch):
    """Run a test file in a new process, which finds the plugin by its entry point."""
    monkeypatch.delenv(UPDATE_VARIABLE, raising=False)

    def run(source):
        pytester.makepyfile(test_game=source)
        return pytester.runpytest_subprocess("-W", "error", "-p", "no:hypothesispytest")

    return run


def test_a_project_that_uses_no_fixture_pays_for_nothing(run):
    result = run("""
        import sys
        import pytest

        def test_modules():
            ours = {name for name in sys.modules if name.startswith("ecs_engine")}
            assert ours == {"ecs_engine", "ecs_engine.pytest_plugin"}
            assert not {"numpy", "esper", "pygame", "msgspec", "OpenGL"} & set(sys.modules)

        def test_nothing_runs_unasked(request):
            assert request.fixturenames == ["request"]
            assert not request.config.pluginmanager.get_hookcallers(sys.modules["ecs_engine.pytest_plugin"])

        @pytest.fixture
        def ecs_sandbox():
            return "my own"

        def test_a_fixture_of_the_same_name_wins(ecs_sandbox):
            assert ecs_sandbox == "my own"
    """)
    result.assert_outcomes(passed=3)


def test_worlds_are_gone_after_a_test_even_if_it_fails(run, pytester):
    result = run("""
        import sys
        import esper

        def test_fails(ecs_sandbox):
            ecs_sandbox().spawn("first")
            world = ecs_sandbox(dimensions=3)
            esper.create_entity("second")
            world.run_until(lambda: len(world) == 2, within=1)

        def test_afterwards():
            assert (esper.current_world, esper.list_worlds()) == ("default", ["default"])
            assert not esper.get_component(str)
            assert not {"pygame", "OpenGL"} & set(sys.modules)
    """)
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["E*after 1 s (60 steps)*len(world) == 2*", "test_game.py:8: AssertionError"])


def test_pictures_are_kept_by_test_name_and_compared(run, pytester, monkeypatch):
    source = """
        import numpy as np
        import pytest

        class TestMenu:
            @pytest.mark.parametrize("size", ["a/b"])
            def test_look(self, ecs_picture, size):
                ecs_picture(np.full((2, 2, 4), 255, np.uint8), "before")
                ecs_picture(np.full((2, 2, 4), LEVEL, np.uint8))
    """
    monkeypatch.setenv(UPDATE_VARIABLE, "1")
    run(source.replace("LEVEL", "200")).assert_outcomes(passed=1)
    kept = {path.name for path in (pytester.path / "pictures" / "test_game").iterdir()}
    assert kept == {"TestMenu-test_look-a-b.png", "TestMenu-test_look-a-b-before.png"}

    monkeypatch.delenv(UPDATE_VARIABLE)
    result = run(source.replace("LEVEL", "201"))
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["E*4 of 4 pixels differ*", "E*difference.png"])
