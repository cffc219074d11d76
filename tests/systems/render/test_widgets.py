import pytest

from ecs_engine.assets.source.kit.palette import BY_LETTER
from ecs_engine.components import (
    Button,
    Choice,
    Column,
    Hidden,
    Image,
    Label,
    Markup,
    Panel,
    Parent,
    Pivot,
    ProgressBar,
    ScreenAnchor,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Theme,
    Toggle,
    Tooltip,
    Transform,
)
from ecs_engine.systems import WidgetSystem, widget_rect
from ecs_engine.systems.render import widget_brush
from ecs_engine.testing import Sandbox
from ecs_engine.ui.art import INKS
from tests.drawing import BLUE, GREEN, RED, WHITE, covered, solid

GOLD, PAPER = (255, 210, 77), (255, 250, 240)


@pytest.fixture
def shown(stage):
    return stage(160, 120, systems=[WidgetSystem()])


def corners(world, entity):
    left, bottom, width, height = widget_rect(world, entity)
    return left, bottom, left + width, bottom + height


def everything(world):
    panel = world.spawn(Panel(gap=0, padding=4))
    area = world.spawn(Parent(panel), ScrollArea(gap=0))
    lines = [f"Row {number}" for number in range(99)]
    widgets = Button("OK"), Toggle("On"), Slider(0.3), TextField("Fox"), Choice(lines), ProgressBar(0.5)
    for widget in (*widgets, ScrollList(lines), Label("End")):
        world.spawn(Parent(area), widget, Tooltip("Help"))
    return panel


def test_the_built_in_art_is_in_the_project_s_palette():
    assert {letter: BY_LETTER[letter].rgb for letter in INKS} == INKS


def test_a_kept_picture_is_the_same_as_a_fresh_one_on_either_renderer(shown):
    world = shown.world
    panel = everything(world)
    edits = [
        *(
            lambda action=action: world.input.tap(action)
            for action in ("down", "confirm", "down", "right", "down")
        ),
        lambda: world.input.type("y"),
        lambda: world.input.type_key("left", shift=True),
        lambda: world.input.move_mouse(80, 100),
        lambda: world.input.scroll(-0.5),
        lambda: setattr(next(world.query(ProgressBar))[1][0], "value", 0.9),
        lambda: world.add(world.entities(Toggle)[0], Hidden()),
        lambda: world.add(panel, Transform(7, 0)),
        lambda: setattr(world.resource(Theme), "color", RED),
    ]
    before = shown.draw()
    for edit in edits:
        edit()
        world.step(), world.step()
        state, pixels = world.state_hash(), shown.draw()
        assert world.state_hash() == state and (pixels != before).any()
        with Sandbox() as fresh:
            fresh.restore(world.snapshot())
            assert (fresh.picture(160, 120)[::-1] == pixels).all()
        before = pixels


def test_the_focus_shows_and_moves(shown):
    column = shown.world.spawn(Column())
    for button in [shown.world.spawn(Parent(column), Button(text)) for text in "AB"]:
        shown.world.step()
        assert covered(shown.draw(), GOLD)[::2] == corners(shown.world, button)[::2]
        assert covered(shown.draw(), GOLD)[1] == corners(shown.world, button)[1] + 1
        shown.world.input.tap("down")


@pytest.mark.parametrize("size", [(20, 10), (150, 100)])
@pytest.mark.parametrize("scale", [1, 2])
def test_a_theme_s_own_nine_slice_keeps_its_borders(shown, size, scale):
    pixels = solid(5, 5, RED)
    pixels[2, 2, :3] = GREEN
    shown.sheet("skin", pixels, borders=2, clips={"panel": {"frames": [0]}})
    shown.world.add_resource(Theme(sheet="skin", scale=scale))
    left, bottom, right, top = corners(shown.world, shown.world.spawn(Panel(width=size[0], height=size[1])))
    rim = 2 * scale
    assert covered(shown.draw(), RED) == (left, bottom, right, top)
    assert covered(shown.draw(), GREEN) == (left + rim, bottom + rim, right - rim, top - rim)


def test_a_scroll_area_cuts_a_picture_without_squeezing_it(shown):
    pixels = solid(10, 100, RED)
    pixels[30:, :, :3] = BLUE
    area = shown.world.spawn(ScrollArea(height=40, scroll=25))
    shown.world.spawn(Parent(area), Image(shown.sheet("tall", pixels)))
    _, bottom, _, top = corners(shown.world, area)
    assert covered(shown.draw(), RED)[1::2] == (top - 5, top)
    assert covered(shown.draw(), BLUE)[1::2] == (bottom, top - 5)


def test_a_modal_dims_what_is_behind_and_alpha_fades_both(shown):
    shown.world.spawn(Image(shown.sheet("back", solid(160, 120))))
    modal = Panel(modal=True)
    shown.world.spawn(modal)
    assert covered(shown.draw(), WHITE) is None
    modal.alpha = 0
    assert (shown.draw() == 255).all()


def test_a_tooltip_waits_and_stays_on_the_screen(shown):
    world = shown.world
    button = world.spawn(Button(), Tooltip("A longer hint"), ScreenAnchor(Pivot.BOTTOM_RIGHT))
    world.step()
    assert covered(shown.draw()) == corners(world, button)
    world.step(0.5)
    left, _, right, top = covered(shown.draw(), (154, 168, 196))
    assert (right, top) == (160, 18 + 2 + 18) and 50 < right - left < 80


def test_a_long_text_scrolls_to_its_caret_inside_its_field(shown):
    field = shown.world.spawn(TextField("W" * 60))
    shown.world.step()
    left, _, right, _ = corners(shown.world, field)
    pixels = shown.draw()
    assert covered(pixels) == corners(shown.world, field)
    assert covered(pixels[:, left + 2 : right - 2][56:64], GOLD)[0] == right - left - 6 - 2


def test_a_player_s_words_are_never_markup(shown):
    label = Label("[color=#ff0000]hi[/color]")
    shown.world.spawn(label)
    assert covered(shown.draw(), RED) is None and covered(shown.draw(), PAPER)
    label.text = Markup(label.text)
    assert covered(shown.draw(), RED)


def test_only_what_changed_and_shows_is_painted(shown, monkeypatch):
    world, painted, words = shown.world, [], widget_brush.Brush.words
    monkeypatch.setattr(
        widget_brush.Brush,
        "words",
        lambda self, text, *a, **k: painted.append(text) or words(self, text, *a, **k),
    )
    label, rows, column = (
        Label("1"),
        ScrollList([str(n) for n in range(10_000)], rows=2),
        world.spawn(Column()),
    )
    for widget in (label, Button("OK"), rows):
        world.spawn(Parent(column), widget)
    world.step(), shown.draw(), painted.clear()
    label.text = "1"
    world.step(), shown.draw()
    assert painted == []
    label.text, rows.scroll = "0", 14 * 5000 + 3
    world.step(), shown.draw()
    assert painted == ["0", "5000", "5001", "5002"]
