import ctypes
import struct
from dataclasses import dataclass, field

import pygame
import pytest

from ecs_engine import System, World
from ecs_engine.app.replay import Replay, write_replay
from ecs_engine.graphics.sdl import sdl
from ecs_engine.input.typing import Keystroke


@dataclass
class Typed:
    keystrokes: list = field(default_factory=list)
    compositions: list = field(default_factory=list)
    presses: list = field(default_factory=list)


class Typist(System):
    def process(self, dt):
        input, typed = self.world.input, self.world.resource(Typed)
        typed.keystrokes += input.keystrokes
        typed.compositions += filter(None, [input.composition])
        typed.presses += input.pressed_controls


def push(layout, *fields):
    """Send an event as a driver does, through pygame's filter."""
    sdl().SDL_PushEvent(ctypes.create_string_buffer(struct.pack(layout, *fields), 56))


def push_key(scancode, *, repeat):
    push("<3I2B2x2iH", pygame.KEYDOWN, 0, 0, 1, repeat, scancode, 0, 0)


def shortcut(desk, place, letter, mod=pygame.KMOD_LCTRL | pygame.KMOD_LGUI):
    scancode = getattr(pygame, f"KSCAN_{place}")
    desk.post(pygame.KEYDOWN, scancode=scancode, key=ord(letter), mod=mod)
    desk.post(pygame.KEYUP, scancode=scancode)
    desk.frames()


@pytest.fixture
def desk(sit):
    return sit(World([Typist()]))


def test_injected_text_lasts_one_step_and_presses_nothing():
    world = World()
    world.input.compose("e")
    world.step()
    assert (world.input.composition, world.input.text) == ("e", "")
    world.input.type("é")
    world.input.type_key("left", shift=True)
    world.input.copy_text("[b]")
    world.input.type_key("v", ctrl=True)
    world.step()
    assert world.input.keystrokes == (Keystroke(text="é"), Keystroke("left", shift=True), ("", "[b]", 0, 0))
    assert (world.input.text, world.input.composition, world.input.pressed_controls) == ("é[b]", "", [])
    world.step()
    assert world.input.text == ""


@pytest.mark.parametrize("call", [("type", 5), ("type", "\ud800"), ("type_key", "a"), ("want_text", (1, 2))])
def test_bad_typing_is_refused(call):
    with pytest.raises((TypeError, ValueError)):
        getattr(World().input, call[0])(call[1])


def test_a_held_key_repeats_for_typing_but_is_pressed_once(desk):
    for repeat in (0, 1, 1):
        push_key(pygame.KSCAN_BACKSPACE, repeat=repeat)
        push_key(pygame.KSCAN_F11, repeat=repeat)
        desk.frames()
        assert desk.window.fullscreen
    assert desk.world.resource(Typed) == Typed([Keystroke("backspace")] * 3, [], ["key:backspace"])


def test_a_trackpad_scrolls_by_fractions_of_a_notch(desk):
    for eighth in range(1, 13):
        push("<4I2iI2f", pygame.MOUSEWHEEL, 0, 0, 0, 0, eighth == 8, 0, 0, 0.125)
    desk.frames()
    assert (desk.world.input.wheel, desk.world.input.pressed_controls) == (1.5, ["mouse:wheel_up"])


def test_the_keys_belong_to_an_input_method_while_it_composes(desk):
    desk.post(pygame.TEXTEDITING, text="に")
    desk.tap("backspace")
    desk.post(pygame.TEXTINPUT, text="日")
    desk.frames()
    typed = desk.world.resource(Typed)
    assert (typed.keystrokes, typed.compositions) == ([Keystroke(text="日")], ["に"])


def test_shortcuts_follow_the_layout(desk):
    shortcut(desk, "Q", "a")  # French
    shortcut(desk, "C", "\N{CYRILLIC SMALL LETTER ES}")
    shortcut(desk, "A", "a", pygame.KMOD_LCTRL | pygame.KMOD_RALT)  # Polish, typing a letter
    assert desk.world.resource(Typed).keystrokes == [Keystroke("a", ctrl=True), Keystroke("c", ctrl=True)]


def test_text_input_is_on_only_while_the_game_asks(desk, monkeypatch):
    areas = []
    monkeypatch.setattr(pygame.key, "set_text_input_rect", areas.append)
    desk.resize(640, 360)
    desk.frames()
    desk.world.input.want_text((10, 20, 100, 12))
    desk.frames(2)
    assert (sdl().SDL_IsTextInputActive(), areas) == (1, [(20, 296, 200, 24)])
    desk.world.remove_system(Typist)
    desk.frames(3)
    assert not sdl().SDL_IsTextInputActive()
    pygame.scrap.put_text("a password")
    shortcut(desk, "V", "v")
    assert desk.world.input.text == ""


def test_a_replay_holds_what_was_typed_and_pasted_and_leaves_the_clipboard_alone(sit, play, tmp_path):
    desk = sit(World([Typist()]), recording=(recording := Replay("Game", (320, 180), 60)))
    desk.world.input.copy_text("one\r\ntwo")
    desk.post(pygame.TEXTEDITING, text="e")
    desk.frames()
    for _ in range(2):
        desk.post(pygame.TEXTINPUT, text="é")
        desk.frames()
    shortcut(desk, "V", "v")
    desk.key("z")
    desk.tap("left")
    typed = desk.world.resource(Typed)
    assert [each.text or each.key for each in typed.keystrokes] == ["é", "é", "one\ntwo", "left"]
    write_replay(tmp_path / "run", recording)
    pygame.scrap.put_text("something else")
    replayed = play(World([Typist()]), "--replay", tmp_path / "run", size=(320, 180))
    assert replayed.world.resource(Typed) == typed and typed.presses[-2:] == ["key:z", "key:left"]
