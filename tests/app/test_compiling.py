import threading

import pygame
import pytest

from ecs_engine.app.compiling import MESSAGE, Abandoned, hosting_compiles
from ecs_engine.core import jit
from ecs_engine.core.world import World
from tests.app.scenes import Rule


def slow_compile(until):
    """Do as numba does, and take until an event is set."""

    def work():
        jit.compile_listeners[-1]("kernel")
        assert until.wait(60)
        return "machine code"

    return jit.compile_hosts[-1](work)


def test_the_window_shows_a_message_during_a_compile_and_keeps_the_keys_for_later(sit, monkeypatch, capsys):
    shown, pictures, results = threading.Event(), [], []

    def compile_once(world):
        if world.steps == 1:
            desk.key("d")
            monkeypatch.setattr(
                desk.renderer, "present", lambda: (pictures.append(desk.renderer.pixels()), shown.set())
            )
            results.append(slow_compile(shown))
        elif world.input.held("right"):
            world.scenes.quit()

    desk = sit(World([Rule(compile_once)]))
    desk.live.play(600, None)
    assert (results, desk.game.over) == (["machine code"], True)
    assert (pictures[0][..., :3].any(), pictures[-1][..., :3].any()) == (True, False)
    assert capsys.readouterr().err == MESSAGE + "\n"


def test_closing_the_window_abandons_a_compile(sit, monkeypatch):
    hidden = threading.Event()

    def compile_and_close(world):
        if world.steps:
            desk.post(pygame.QUIT)
            slow_compile(hidden)

    desk = sit(World([Rule(compile_and_close)]))
    monkeypatch.setattr(desk.window, "hide", hidden.set)
    with pytest.raises(Abandoned):
        desk.live.play(600, None)
    assert not jit.compile_hosts


def test_a_real_kernel_is_compiled_off_the_main_thread(tmp_path, monkeypatch, request):
    if jit.mode() == "plain":
        pytest.skip("kernels are not compiled here")
    monkeypatch.setenv("ECS_ENGINE_CACHE", str(tmp_path))
    threads = []
    jit.compile_listeners.append(lambda name: threads.append(threading.current_thread()))
    request.addfinalizer(jit.compile_listeners.pop)

    @jit.kernel
    def twice(x):
        return 2 * x

    with hosting_compiles(lambda compiling: True):
        assert twice(4) == 8
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()
