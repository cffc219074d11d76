import pytest

from ecs_engine.components import (
    Button,
    Choice,
    Column,
    Label,
    Panel,
    ScrollArea,
    ScrollList,
    Slider,
    Toggle,
)
from ecs_engine.events import Clicked, Submitted, ValueChanged
from ecs_engine.systems import widget_rect


@pytest.mark.parametrize("how", ["click", "choose"])
def test_button_toggle_and_choice_by_mouse_and_by_pad(ui, how):
    _, button, *_ = ui.nest(Panel(), Button("Play"), Toggle("Shake"), Choice(["Easy", "Hard"], name="level"))
    for name in ("Play", "Shake", "level", "level"):
        getattr(ui, how)(name)
    assert ui.recorded(Clicked) == [Clicked(button, "Play")]
    assert [(e.name, e.value) for e in ui.recorded(ValueChanged)] == [
        ("Shake", True),
        ("level", 1),
        ("level", 0),
    ]


def test_a_press_that_slides_off_a_button_is_no_click(ui):
    ui.nest(Panel(), Button("A"), Button("B"))
    ui.hover("A")
    ui.input.press("mouse:left")
    ui.step()
    ui.hover("B")
    ui.input.release("mouse:left")
    ui.step()
    assert ui.recorded(Clicked) == []


def test_a_click_on_a_button_s_child_is_the_button_s(ui):
    ui.nest(Button(name="slot"), Label("3"))
    ui.click("3")
    assert ui.names(Clicked) == ["slot"]


def test_confirm_bound_to_the_mouse_clicks_once(ui):
    ui.input.bind("confirm", "mouse:left")
    ui.spawn(Button("A"))
    ui.click("A")
    assert ui.names(Clicked) == ["A"]


def test_choice_goes_back_by_left_and_by_its_left_arrow(ui):
    ui.spawn(Choice(["a", "b", "c"], name="it"))
    ui.tap("pad:left")
    ui.click("it", across=0.1)
    assert ui.values(ValueChanged) == [2, 1]


def test_slider_steps_repeat_and_stop_at_the_end(ui):
    ui.spawn(Slider(0, step=0.1, high=0.45))
    ui.run(seconds=2, holding="pad:right")
    assert ui.values(ValueChanged) == [0.1, 0.2, 0.3, 0.4, 0.45]
    ui.tap("key:left")
    assert ui.values(ValueChanged)[-1] in (0.3, 0.4)


def test_slider_follows_a_drag_that_leaves_it(ui):
    ui.spawn(Slider(0, 0, 100, 5, name="it"))
    ui.hover("it", across=0.25)
    ui.run(1, holding="mouse:left")
    ui.input.move_mouse(479, 0)
    ui.run(1, holding="mouse:left")
    ui.run(1)
    ui.input.move_mouse(0, 0)
    ui.run(1)
    assert ui.values(ValueChanged) == [25, 100]


def test_a_disabled_parent_stops_its_controls(ui):
    _, button = ui.nest(Column(enabled=False), Button("A"))
    ui.hover(button)
    ui.tap("mouse:left", "confirm")
    assert ui.recorded(Clicked) == []
    with pytest.raises(AssertionError, match="'A' is disabled"):
        ui.click("A")


@pytest.fixture
def saves(ui):
    ui.nest(Panel(), ScrollList([f"Save {number}" for number in range(10_000)], name="saves"), Button("Back"))
    return ui.widget("saves", ScrollList)


def test_list_keeps_its_selection_in_view(ui, saves):
    ui.tap("pad:down", "pad:right_shoulder", "key:end", "key:page_up", "pad:a")
    assert ui.values(ValueChanged) == [1, 7, 9999, 9993]
    assert (ui.values(Submitted), saves.scroll) == ([9993], 9993 * 14)
    saves.selected = 5
    ui.step()
    assert saves.scroll == 5 * 14


def test_a_click_selects_a_row_and_a_second_chooses_it(ui, saves):
    ui.click("saves", row=4321)
    assert (ui.values(ValueChanged), ui.values(Submitted)) == ([4321], [])
    ui.click("saves", row=4321)
    assert ui.values(Submitted) == [4321]


def test_the_pad_leaves_a_long_list_sideways(ui, saves):
    ui.choose("Back")
    assert (ui.names(Clicked), saves.selected) == (["Back"], 0)


def test_fractions_of_a_notch_add_up(ui, saves):
    ui.hover("saves")
    for _ in range(128):
        ui.input.scroll(-1 / 128)
        ui.step()
    assert saves.scroll == 3 * 14


def test_scroll_bar_is_dragged(ui, saves):
    left, bottom, width, height = widget_rect(ui, ui.entities(ScrollList)[0])
    ui.input.move_mouse(left + width - 5, bottom + height - 6)
    ui.run(2, holding="mouse:left")
    assert saves.scroll == 0
    ui.input.move_mouse(0, 0)
    ui.run(1, holding="mouse:left")
    assert (saves.scroll, saves.selected) == (9994 * 14, 0)


def test_an_empty_list_and_an_empty_choice_do_nothing(ui):
    ui.nest(Column(), ScrollList(name="list"), Choice([], name="choice"))
    for name in ("list", "choice"):
        ui.click(name)
        ui.tap("confirm", "key:end", "right")
    assert ui.recorded(ValueChanged) == ui.recorded(Submitted) == []


@pytest.mark.parametrize("how", ["click", "choose"])
def test_scroll_area_brings_a_button_into_view(ui, how):
    area, *buttons = ui.nest(ScrollArea(height=50), *(Button(str(number)) for number in range(20)))
    getattr(ui, how)("12")
    (_, low, _, room), (_, bottom, _, height) = widget_rect(ui, area), widget_rect(ui, buttons[12])
    assert ui.names(Clicked) == ["12"] and low <= bottom <= low + room - height


def test_what_is_scrolled_out_of_view_cannot_be_clicked(ui):
    *_, last = ui.nest(ScrollArea(height=40), *(Button(str(number)) for number in range(4)))
    left, bottom, _, _ = widget_rect(ui, last)
    ui.input.move_mouse(left + 5, bottom + 5)
    ui.tap("mouse:left")
    assert ui.recorded(Clicked) == []


def test_a_pad_scrolls_an_area_that_holds_only_words(ui):
    area, _ = ui.nest(ScrollArea(height=40), Label("credits\n" * 20))
    ui.tap("pad:down", "pad:down")
    assert ui.get(area, ScrollArea).scroll == 28
