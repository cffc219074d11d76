import pytest

from ecs_engine import Screen, World
from ecs_engine.components import Button, Choice, Label, Panel, Slider, TextField, Theme, Toggle, Volumes
from ecs_engine.core.settings import Settings
from ecs_engine.events import PlaySound
from ecs_engine.systems import find_widget, standard_systems, widget_rect
from ecs_engine.systems.ui.options import OptionsSystem


@pytest.fixture
def world(ecs_sandbox):
    options = [
        Toggle(on=True, name="Shake"),
        Choice(["Easy", "Normal", "Hard"], 1, name="Difficulty"),
        Slider(5, 0, 10, 1, name="Speed"),
        TextField("Fox", name="Name"),
    ]
    world = ecs_sandbox([*standard_systems(), OptionsSystem(options=options, sample="blip.wav")])
    world.step()
    return world


def controls(world, action):
    return world.input.bindings()[action]


def is_asking(world):
    return len(world.entities(Panel)) == 2


def test_by_pointer(world):
    settings = world.resource(Settings)
    world.click("Sounds", across=0.5)
    world.click("Full screen")
    world.click("Shake")
    world.click("Difficulty", across=0.95)
    world.click("Name", across=0.95)
    world.input.type("é")
    world.click("jump keys")
    world.tap("pad:y", "mouse:right")
    assert (world.resource(Volumes).sounds, world.recorded(PlaySound)) == (0.5, [PlaySound("blip.wav")])
    assert [settings.get("Shake", True), settings.get("Difficulty", ""), settings.get("Name", "")] == [
        False,
        "Hard",
        "Foxé",
    ]
    assert settings.fullscreen and controls(world, "jump") == ("mouse:right", "pad:a")
    assert world.widget("jump keys", Button).text == "Mouse right"
    world.click("Reset controls")
    assert controls(world, "jump") == World().input.bindings()["jump"] and not world.scenes.requests
    world.click("Back")
    assert [request.action for request in world.scenes.requests] == ["pop"]


def test_by_pad(world):
    world.focus("Music")
    world.tap("pad:left", "pad:left")
    world.choose("Full screen")
    world.focus("Speed")
    world.tap("pad:right")
    world.choose("pause pad")
    world.tap("pad:b")
    assert (world.resource(Volumes).music, world.resource(Settings).get("Speed", 0)) == (0.9, 6)
    assert world.resource(Settings).fullscreen and controls(world, "pause") == (
        "pad:b",
        "key:escape",
        "key:p",
    )
    assert not world.scenes.requests
    world.tap("pad:b")
    assert [request.action for request in world.scenes.requests] == ["pop"]


def test_the_answer_does_not_also_work_the_screen(world):
    world.choose("attack pad")
    world.run(40, holding="pad:a")
    assert not is_asking(world) and "pad:a" in controls(world, "attack")


def test_a_control_that_is_in_use_is_swapped_so_that_no_action_is_left_without(world):
    world.choose("attack pad")
    world.tap("pad:a")
    world.choose("attack keys")
    world.tap("key:z")
    assert controls(world, "attack") == ("key:z", "pad:a")
    assert controls(world, "jump") == ("key:space", "pad:x")


@pytest.mark.parametrize("how", ["key:escape", "pad:b", "wait"])
def test_a_prompt_can_be_left(world, how):
    world.choose("jump keys")
    snapshot = world.snapshot()
    world.tap("key:k")
    world.input.reset_bindings()
    world.restore(snapshot)
    assert is_asking(world)
    world.run(seconds=5) if how == "wait" else world.tap(how)
    assert not is_asking(world) and not world.scenes.requests
    assert world.input.bindings() == World().input.bindings()


def test_it_shows_what_was_set_elsewhere(world):
    settings = world.resource(Settings)
    world.resource(Volumes).master, settings.fullscreen = 0.3, True
    settings.set("Difficulty", "Easy")
    world.step()
    assert (world.widget("Volume", Slider).value, world.widget("Full screen", Toggle).on) == (0.3, True)
    assert world.widget("Difficulty", Choice).selected == 0
    settings.set("Difficulty", "One that the game no longer has")
    world.step()
    assert world.widget("Difficulty", Choice).selected == 1


def test_it_can_be_translated(ecs_sandbox):
    world = ecs_sandbox([OptionsSystem({"jump": "Saut"}, words={"Music": "Musique", "Space": "Espace"})])
    world.step()
    assert {"Saut", "Musique"} <= {label.text for _, (label,) in world.query(Label)}
    assert world.widget("jump keys", Button).text == "Espace, Z"


def test_mistakes_are_named(ecs_sandbox):
    with pytest.raises(ValueError, match="its own name"):
        OptionsSystem(options=[Slider()])
    with pytest.raises(ValueError, match="its own name"):
        OptionsSystem(options=[Slider(name="Speed"), Toggle(name="Speed")])
    with pytest.raises(ValueError, match="'dash'"):
        ecs_sandbox([OptionsSystem({"dash": "Dash"})]).step()


def test_a_translated_choice_is_kept_in_the_game_s_own_words(ecs_sandbox):
    level = Choice(["Easy", "Hard"], name="Level")
    world = ecs_sandbox([*standard_systems(), OptionsSystem(options=[level], words={"Hard": "Dur"})])
    world.choose("Level")
    assert world.resource(Settings).get("Level", "") == "Hard"
    assert (world.widget("Level", Choice).options, world.widget("Level", Choice).selected) == (
        ("Easy", "Dur"),
        1,
    )


@pytest.mark.parametrize("size", [(256, 224, 1), (320, 180, 1), (480, 270, 1), (1280, 720, 3)])
def test_it_fits_the_screen_and_follows_the_theme(ecs_sandbox, size):
    world = ecs_sandbox([*standard_systems(), OptionsSystem()])
    screen, theme = world.resource(Screen), world.resource(Theme)
    screen.width, screen.height, theme.scale = size
    world.choose("pause pad")
    world.tap("pad:y")
    left, bottom, _, _ = widget_rect(world, find_widget(world, "Options"))
    assert min(left, bottom) >= 0 and controls(world, "pause")[0] == "pad:y"
    assert widget_rect(world, find_widget(world, "Music"))[2] >= 80 * theme.scale
    assert max(label.size for _, (label,) in world.query(Label)) == 20 * theme.scale
