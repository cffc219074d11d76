import pytest

from ecs_engine import AssetError, Assets, EntityError, Screen, System, assets
from ecs_engine.components import (
    Button,
    Label,
    Markup,
    Panel,
    Parent,
    Say,
    Sequence,
    TextField,
    Theme,
    Together,
    Transform,
    Wait,
)
from ecs_engine.components.dialogue import DialogueBox
from ecs_engine.events import Cancelled, PlaySound, Said, SequenceFinished
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox
from ecs_engine.ui.finding import widget_rect
from ecs_engine.ui.tree import tree_of

LONG = " ".join(f"word{number}" for number in range(90))


def sandbox(*systems):
    return Sandbox([*standard_systems(), *systems], Assets(assets.FOLDER), dt=0.1)


@pytest.fixture
def world():
    with sandbox() as world:
        yield world


def showing(world):
    label = world.widget("dialogue", Label)
    return str(label.text)[: None if label.shown < 0 else label.shown]


def test_text_is_typed_at_its_speed_with_a_pause_after_a_sentence(world):
    world.spawn(Say("Hi. 1.5", speed=10, sound="blip.wav"))
    seen = [world.step() or showing(world) for _ in range(14)]
    assert seen == ["H", "Hi", *["Hi."] * 8, "Hi. ", "Hi. 1", "Hi. 1.", "Hi. 1.5"]
    assert world.recorded_steps(PlaySound) == [1, 11, 14]


@pytest.mark.parametrize("control", ["key:enter", "pad:a", "mouse:left"])
def test_a_press_skips_the_typing_and_the_next_one_ends_it_and_leaves_nothing(world, control):
    say = world.spawn(Say(LONG[:59], "Ann", name="greeting", speed=1))
    world.step()
    world.tap(control)
    assert (showing(world), world.recorded(Said)) == (LONG[:59], [])
    world.tap("pad:b", control)
    assert (world.recorded(Said), len(world)) == ([Said(say, "greeting")], 0)


def test_pages_fit_the_box_keep_their_styles_and_lose_no_word(world):
    words = Markup("[color=gold]{long}[/]\n\n\n\n[icon=platformer/hero.sheet.toml] end", long=LONG)
    world.spawn(Say(words, lines=2, speed=0, portrait="platformer/bat.sheet.toml#1"))
    world.step()
    pages = []
    while not world.recorded(Said):
        ((_, (box,)),) = world.query(DialogueBox)
        pages.append(world.get(box.label, Label).text)
        _, _, width, height = widget_rect(world, box.label)
        assert tree_of(world).skin.measure(pages[-1], wrap=width).height <= height or pages[-1].spans[0].icon
        world.tap("confirm")
    assert " ".join(map(str, pages)).split() == [*LONG.split(), "end"]
    assert len(pages) > 3 and {span.color for page in pages[:-1] for span in page.spans} == {(255, 215, 0)}


def test_choices_come_with_the_last_page_and_the_press_that_skips_picks_none(world):
    world.spawn(Say("One\nTwo", lines=1, speed=1, choices=["Yes", Markup("[i]No[/i]")]))
    world.step()
    world.tap("confirm", "confirm")
    assert not world.table(Button)
    world.tap("confirm", "mouse:left", "cancel", "key:down")
    assert (len(world.table(Button)), world.recorded(Said)) == (2, [])
    world.tap("key:enter")
    assert world.recorded(Said)[0].answer == "No" and world.recorded(Said)[0].choice == 1


def test_many_choices_scroll(world):
    world.spawn(Say("Which?", speed=0, choices=[f"Door {number}" for number in range(30)]))
    world.step()
    world.click("Door 29")
    assert world.recorded(Said)[0].choice == 29


def test_a_typed_name_is_never_markup_nor_blank_and_fills_later_lines(world):
    steps = [
        Say("Name?", ask=True, name="name", max_length=12),
        Say(Markup("Hi [b]{name}[/b]"), Markup("{name}")),
    ]
    world.spawn(Sequence(steps))
    world.run(5)
    world.input.type("  ")
    world.click("OK")
    assert not world.recorded(Said)
    world.input.type("[/b]{name}and more")
    world.click("OK")
    world.run(9)
    assert (showing(world), str(world.widget("speaker", Label).text)) == ("Hi [/b]{name}", "[/b]{name}")


def test_the_game_gets_no_input_from_the_first_line_to_the_last_and_the_box_never_blinks():
    seen = []

    class Hero(System):
        def process(self, dt):
            seen.append((self.world.input.held("right") or self.world.input.held("jump"), len(boxes)))

    with sandbox(Hero()) as world:
        boxes = world.table(DialogueBox)
        world.spawn(Sequence([Say("A", speed=0), Say("B", speed=0, choices={"Go": [Say("C", speed=0)]})]))
        world.run(2)
        assert showing(world) == "A"
        seen.clear()
        world.input.press("key:right")
        world.tap("pad:a", "pad:a")
        assert showing(world) == "C" and set(seen) == {(False, 1)}


def test_several_wait_their_turn_and_one_that_is_taken_away_closes(world):
    sign = world.spawn(Transform(), Say("First", speed=0))
    script = world.spawn(Sequence([Together(Say("Second", speed=0), Say("Third", speed=0))]))
    world.run(2)
    assert showing(world) == "First"
    world.remove(sign, Say)
    world.step()
    assert showing(world) == "Second"
    world.despawn(script)
    assert (len(world), world.recorded(Said)) == (1, [])


def test_a_modal_in_front_keeps_the_presses(world):
    world.spawn(Say("Hello", speed=0))
    world.step()
    world.spawn(Parent(world.spawn(Panel(modal=True))), Button("Resume"))
    world.tap("confirm", "mouse:left")
    assert not world.recorded(Said)


@pytest.mark.parametrize("presses", range(7))
def test_a_save_from_any_moment_goes_on_the_same(world, tmp_path, presses):
    choices = {Markup("[b]Yes[/b]"): [Wait(0.1), Say("Name?", ask=True, name="name")], "No": []}
    world.spawn(Sequence([Say("One\nTwo", "Ann", lines=1, speed=3, choices=choices)]))
    world.run(2)
    world.tap(*["confirm"] * min(presses, 5))
    world.run(5 * (presses == 6))
    world.save(tmp_path / "slot")

    def play_on(world):
        hashes = []
        while not world.table(TextField):
            hashes.append(world.tap("confirm") or world.state_hash())
        world.input.type("Al")
        world.choose("OK")
        return hashes, world.recorded(SequenceFinished)[0].values

    expected = play_on(world)
    with sandbox() as later:
        later.load(tmp_path / "slot")
        assert play_on(later) == expected and expected[1] == {"name": "Al"}


def test_faults_are_named(world):
    with pytest.raises(TypeError, match="not 3"):
        Say("How many?", choices=[3])
    with pytest.raises(ValueError, match="not both"):
        Say("Well?", choices=["Yes"], ask=True)
    with pytest.raises(EntityError, match="entity 1 has a Say, which needs 1 or more lines"):
        world.spawn(Say("", lines=0))
    world.despawn(1)
    with pytest.raises(AssetError, match=r"entity 2 has Say\.portrait = 'nobody\.png'"):
        world.spawn(Say("", portrait="nobody.png"))


@pytest.mark.parametrize("ask", [False, True])
def test_cancel_is_not_announced_so_a_game_does_not_close_the_box(world, ask):
    world.spawn(Say("Hello", ask=ask))
    world.tap("pad:b")
    world.input.type_key("escape")
    world.step()
    assert showing(world) == "Hello" and not world.recorded(Cancelled)


@pytest.mark.parametrize("change", ["screen", "theme"])
def test_the_box_grows_if_its_page_no_longer_fits(world, change):
    world.spawn(Say(LONG, speed=0))
    world.step()
    if change == "screen":
        world.resource(Screen).width = 300
    else:
        world.resource(Theme).size = 20
    ((_, (box,)),) = world.query(DialogueBox)
    _, bottom, width, height = widget_rect(world, box.label)
    assert bottom > 0 and height == tree_of(world).skin.measure(showing(world), wrap=width).height > 36
