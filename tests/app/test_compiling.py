import threading

import pygame
import pytest

from ecs_engine.app.compiling import MESSAGE, Abandoned, hosting_compiles
from ecs_engine.core import jit
from ecs_engine.core.world import World
from tests.app.scenes import Rule


def slow_compile(until):
    """A compile that takes until an event is set."""

    def work():
        assert until.wait(60)
        return "machine code"

    return jit.compile_hosts[-1](work)


def test_the_window_shows_a_message_during_a_compile_and_keeps_the_keys_for_later(sit, monkeypatch, capsys):
    shown, pictures, results = threading.Event(), [], []

    def compile_once(world):
        if world.steps == 1:
            desk.key("d")
            monkeypatch.setattr(
                desk.window, "present", lambda: (pictures.append(desk.renderer.pixels()), shown.set())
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


def test_a_real_kernel_is_compiled_off_the_main_thread_and_only_once(tmp_path, monkeypatch, capsys):
    if jit.mode() == "plain":
        pytest.skip("kernels are not compiled here")
    from ecs_engine.core.native import cache

    monkeypatch.setenv("ECS_ENGINE_CACHE", str(tmp_path))
    threads, write = [], cache.write
    monkeypatch.setattr(
        cache, "write", lambda *code: (threads.append(threading.current_thread()), write(*code))
    )

    def twice(x):
        return 2 * x

    for message in (MESSAGE + "\n", ""):
        with hosting_compiles(lambda: True):
            assert jit.kernel(twice)(4) == 8
        assert capsys.readouterr().err == message
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()
