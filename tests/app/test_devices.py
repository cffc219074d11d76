import ctypes

import pygame
import pytest

from ecs_engine.app.devices import Devices
from ecs_engine.core.world import World
from ecs_engine.graphics.sdl import sdl
from ecs_engine.graphics.viewport import Viewport
from ecs_engine.input.state import feed_of


class Rig:
    """A world fed by SDL, with pads that SDL simulates."""

    def __init__(self):
        pygame.display.init()
        self.world = World()
        self.input = self.world.input
        hidpi = Viewport.fit((640, 360), (1280, 720), (320, 180))
        self.devices = Devices(feed_of(self.input), lambda position: hidpi.to_screen(*position))
        pygame.event.clear()

    def step(self, *events):
        for event in [*pygame.event.get(), *events]:
            self.devices.handle(event)
        self.world.step()

    def plug(self):
        index = sdl().SDL_JoystickAttachVirtual(1, 6, 15, 0)
        self.step()
        sdl().SDL_JoystickFromInstanceID.restype = ctypes.c_void_p
        return ctypes.c_void_p(sdl().SDL_JoystickFromInstanceID(sdl().SDL_JoystickGetDeviceInstanceID(index)))

    def unplug(self, index):
        sdl().SDL_JoystickDetachVirtual(index)
        self.step()

    def button(self, pad, button, down):
        sdl().SDL_JoystickSetVirtualButton(pad, button, down)
        self.step()

    def axis(self, pad, axis, value):
        sdl().SDL_JoystickSetVirtualAxis(pad, axis, ctypes.c_int16(value))
        self.step()


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    rig.devices.close()
    while sdl().SDL_NumJoysticks() > 0 and sdl().SDL_JoystickIsVirtual(last := sdl().SDL_NumJoysticks() - 1):
        sdl().SDL_JoystickDetachVirtual(last)


@pytest.fixture
def pads(rig):
    if sdl().SDL_NumJoysticks():
        pytest.skip("a real gamepad is plugged in")
    return rig


def test_a_pad_plugged_in_during_the_game_works_and_lets_go_when_pulled(pads):
    pad = pads.plug()
    pads.button(pad, pygame.CONTROLLER_BUTTON_A, 1)
    assert (pads.input.pads, pads.input.pressed("jump")) == (1, True)
    pads.axis(pad, pygame.CONTROLLER_AXIS_LEFTY, -32768)
    assert (pads.input.axis("move_x"), pads.input.axis("move_y")) == (0, 1)
    pads.axis(pad, pygame.CONTROLLER_AXIS_TRIGGERRIGHT, 32767)
    assert pads.input.value("pad:right_trigger") == 1
    pads.unplug(0)
    assert (pads.input.pads, pads.input.released("jump"), pads.input.axis("move_y")) == (0, True, 0)


def test_a_player_keeps_their_pad_when_the_other_is_replaced(pads):
    pads.input.players = 2
    pads.plug()
    second = pads.plug()
    pads.unplug(0)
    third = pads.plug()
    pads.button(second, pygame.CONTROLLER_BUTTON_DPAD_LEFT, 1)
    pads.button(third, pygame.CONTROLLER_BUTTON_DPAD_RIGHT, 1)
    assert [pads.input.axis("move_x", player=player) for player in (1, 2)] == [1, -1]


def test_a_lone_player_may_pick_up_any_pad(pads):
    pads.plug()
    pads.button(pads.plug(), pygame.CONTROLLER_BUTTON_START, 1)
    assert pads.input.pressed("pause")


def test_losing_the_focus_releases_the_keys(rig):
    rig.step(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_D))
    assert rig.input.held("right")
    rig.step(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert rig.input.released("right")


def test_the_mouse_is_in_game_pixels_on_a_hidpi_screen(rig):
    rig.step(pygame.Event(pygame.MOUSEMOTION, pos=(320, 180)))
    assert rig.input.mouse == (160, 90)
    rig.step(pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_RIGHT, pos=(20, 0)))
    assert (rig.input.mouse, rig.input.pressed_controls) == ((10, 180), ["mouse:right"])


def test_the_wheel_adds_up_over_a_step(rig):
    rig.step(*[pygame.Event(pygame.MOUSEWHEEL, precise_y=-1.0)] * 3)
    assert rig.input.wheel == -3
    rig.step()
    assert rig.input.wheel == 0


def test_keys_and_buttons_without_a_name_are_ignored(rig):
    rig.step(
        pygame.Event(pygame.KEYDOWN, scancode=400),
        pygame.Event(pygame.MOUSEBUTTONDOWN, button=12, pos=(0, 0)),
    )
    assert rig.input.pressed_controls == []
