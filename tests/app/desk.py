"""A game in a real, unseen window, played a frame at a time with events posted to SDL."""

import os
from contextlib import ExitStack

import pygame
import pytest

from ecs_engine.app.game import Game
from ecs_engine.app.live import LivePlay
from ecs_engine.app.stack import SceneStack
from ecs_engine.app.stage import Stage
from ecs_engine.audio.mixer import Mixer
from ecs_engine.graphics.renderer import GLUnavailable
from ecs_engine.graphics.window import Window

SIZE = 320, 180


class Desk(ExitStack):
    def __init__(self, world, backend="software", *, recording=None, debug=True):
        super().__init__()
        try:
            self.window = Window("Test", SIZE, backend, pixel_perfect=False)
        except GLUnavailable as error:
            if os.environ.get("ECS_ENGINE_REQUIRE_GL") == "1":
                raise
            pytest.skip(str(error))
        self.callback(self.window.close)
        self.renderer = self.window.renderer
        stage = Stage(SIZE, self.renderer, Mixer(silent=True))
        self.game = Game(SceneStack(world, stage.equip), 1 / 60, None, recording)
        self.callback(self.game.stack.close)
        self.live = LivePlay(self.game, stage, self.window, debug=debug)
        self.callback(self.live.close)
        self.resize(*SIZE)
        pygame.event.clear()
        self.live.frame(0)

    @property
    def world(self):
        return self.game.stack.top

    def frames(self, count=1, rate=60):
        for _ in range(count):
            self.live.frame(1 / rate)

    def resize(self, width, height):
        self.renderer._window.size = width, height

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def key(self, name, kind=pygame.KEYDOWN, mod=0):
        self.post(kind, scancode=getattr(pygame, f"KSCAN_{name.upper()}"), mod=mod)

    def tap(self, *names):
        """Tap each key in a frame of its own."""
        for name in names:
            self.key(name)
            self.key(name, pygame.KEYUP)
            self.frames()

    def click(self, x, y):
        """At a point of the window, from its top left."""
        self.post(pygame.MOUSEBUTTONDOWN, button=1, pos=(x, y))
        self.post(pygame.MOUSEBUTTONUP, button=1, pos=(x, y))
        self.frames()

    def color(self, x, y):
        """At a point of the screen, from its lower left."""
        return tuple(self.renderer.pixels()[::-1][y, x, :3].tolist())
