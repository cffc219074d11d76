import random

import pytest

from ecs_engine import AssetError, EntityError, MissingError, Screen
from ecs_engine.components import (
    Button,
    Choice,
    Column,
    Grid,
    Hidden,
    Image,
    Label,
    Panel,
    Parent,
    Pivot,
    ProgressBar,
    Row,
    ScreenAnchor,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Theme,
    Tooltip,
    Transform,
)
from ecs_engine.systems import WidgetSystem, find_widget, widget_rect
from ecs_engine.testing import Sandbox


def box(width=10, height=10, **settings):
    return Column(width=width, height=height, **settings)


def places(ui, parent, *children):
    """Each child's (left, top, width, height) from the parent's top left."""
    x, y, _, height = widget_rect(ui, parent)
    rects = [widget_rect(ui, child) for child in children]
    return [(left - x, y + height - bottom - h, w, h) for left, bottom, w, h in rects]


def test_row_has_padding_and_gaps_and_is_centred_on_the_screen(ui):
    row = ui.nest(Row(padding=5, gap=2), box(), box(20, 30))
    assert widget_rect(ui, row[0]) == (219, 115, 42, 40)
    assert places(ui, *row) == [(5, 15, 10, 10), (17, 5, 20, 30)]


def test_column_stretches_what_has_no_width(ui):
    column = ui.nest(Column(gap=0, width=100, align=Pivot.TOP_RIGHT), box(0), box(20))
    assert places(ui, *column) == [(0, 0, 100, 10), (80, 10, 20, 10)]


def test_without_stretch_children_keep_their_size(ui):
    column = ui.nest(Column(width=101, height=52, stretch=False, align=Pivot.CENTER), Label("10"))
    assert places(ui, *column) == [(45, 20, 11, 12)]


def test_spare_room_is_shared_by_growth_with_no_pixel_over(ui):
    row = ui.nest(Row(width=130, gap=0), box(grow=1), box(), box(grow=2))
    assert [(left, width) for left, _, width, _ in places(ui, *row)] == [(0, 43), (43, 10), (53, 77)]
    column = ui.nest(Column(height=50, gap=0), box(), box(grow=1))
    assert places(ui, *column)[1] == (0, 10, 10, 40)


def test_grid_lines_up_its_columns_and_rows(ui):
    grid = ui.nest(Grid(2, gap=1, align=Pivot.TOP_LEFT), box(), box(20, 15), box(30), box(0), box())
    assert places(ui, *grid) == [
        (0, 0, 10, 10), (31, 0, 20, 15), (0, 16, 30, 10), (31, 16, 20, 10), (0, 27, 10, 10)
    ]  # fmt: skip


def test_pinned_child_takes_no_room(ui):
    column = ui.nest(Column(padding=2), box(30, 30), box(pin=Pivot.BOTTOM_RIGHT))
    assert widget_rect(ui, column[0])[2:] == (34, 34)
    assert places(ui, *column)[1] == (22, 22, 10, 10)


def test_roots_follow_the_screen(ui):
    corner = ui.spawn(box(), ScreenAnchor(Pivot.TOP_RIGHT), Transform(-4, -6))
    whole = ui.spawn(Column(grow=1))
    assert widget_rect(ui, corner) == (466, 254, 10, 10)
    ui.resource(Screen).width, ui.resource(Screen).height = 200, 100
    assert (widget_rect(ui, corner), widget_rect(ui, whole)) == ((186, 84, 10, 10), (0, 0, 200, 100))


def test_label_wraps_to_its_share_of_a_row(ui):
    row = ui.nest(Row(width=100, gap=0), box(40), Label("one two three four five"))
    assert places(ui, *row)[1] == (40, 0, 60, 24)


def test_scroll_area_shrinks_to_keep_its_panel_on_the_screen(ui):
    panel, _, area, _ = ui.nest(Panel(), box(), ScrollArea(), box())
    ui.spawn(Parent(area), box(50, 1000))
    assert widget_rect(ui, panel)[1::2] == (0, 270)
    assert widget_rect(ui, area)[3] == 270 - 2 * (8 + 10 + 4)


def test_hidden_widget_gives_up_its_room_and_comes_back_in_its_place(ui):
    row, first, second = ui.nest(Row(gap=0), box(), box())
    ui.add(first, Hidden())
    assert places(ui, row, second) == [(0, 0, 10, 10)]
    with pytest.raises(MissingError, match="is hidden"):
        widget_rect(ui, first)
    ui.remove(first, Hidden)
    assert places(ui, row, second) == [(10, 0, 10, 10)]


def test_image_keeps_its_proportions(ui):
    ui.add_sheet("wide", size=(20, 10))
    images = [ui.spawn(Image("wide", **size)) for size in ({}, {"width": 40}, {"height": 5})]
    assert [widget_rect(ui, image)[2:] for image in images] == [(20, 10), (40, 20), (10, 5)]


def test_a_change_of_theme_lays_out_again(ui):
    panel, _ = ui.nest(Panel(), Button("OK"))
    _, _, width, height = widget_rect(ui, panel)
    ui.resource(Theme).scale = 2
    assert widget_rect(ui, panel)[2:] == (2 * width, 2 * height)


def test_a_control_is_found_before_its_label(ui):
    *_, slider = ui.nest(Row(), Label("Music"), Slider(name="Music"))
    assert find_widget(ui, "Music") == slider
    with pytest.raises(MissingError, match="Did you mean 'Music'"):
        find_widget(ui, "Musik")


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_give_the_layout_of_a_fresh_world(ui, seed):
    dice, entities = random.Random(seed), []
    makers = Row, Column, Panel, ScrollArea, lambda: Grid(3), lambda: Label("a few words"), Slider, Button
    for _ in range(80):
        entities = [entity for entity in entities if ui.alive(entity)]
        entity, action = dice.choice(entities or [0]), dice.randrange(10) if entities else 0
        widgets = [each for each in ui.components(entity) if hasattr(each, "grow")] if entity else []
        if action < 5:
            entities.append(ui.spawn(dice.choice(makers)(), *[Parent(entity)] * (action > 0)))
        elif action == 5:
            ui.remove(entity, Hidden) if ui.try_get(entity, Hidden) else ui.add(entity, Hidden())
        elif action == 6 and (older := [other for other in entities if other < entity]):
            ui.add(entity, Parent(dice.choice(older)))
        elif action == 7:
            ui.remove(entity, type(widgets[0])) if widgets else ui.add(entity, dice.choice(makers)())
        elif action == 8 and widgets:
            setattr(widgets[0], dice.choice(["width", "height", "grow"]), dice.randrange(60))
        elif action == 9 and dice.random() < 0.4:
            ui.despawn(entity)
        if dice.random() < 0.6:
            ui.step()

    def rect(world, entity):
        try:
            return widget_rect(world, entity)
        except MissingError:
            return None

    with Sandbox([WidgetSystem()]) as fresh:
        fresh.restore(ui.snapshot())
        assert [rect(ui, entity) for entity in entities] == [rect(fresh, entity) for entity in entities]


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ([Label(7)], r"Label.text = 7, but it must be a string"),
        ([Button("A", width=float("nan"))], "Button.width = nan"),
        ([Row(padding=(1, 2))], "Row.padding"),
        ([Grid(0)], "Grid.columns = 0"),
        ([Slider(low=1, high=1)], "Slider.high"),
        ([ProgressBar(float("nan"))], "ProgressBar.value"),
        ([Choice("Easy")], "Choice.options"),
        ([ScrollList("abc")], "ScrollList.items"),
        ([TextField(None)], "TextField.text"),
        ([Button(style="slto")], "Did you mean 'slot'"),
        ([Button(), Tooltip(3)], "Tooltip.text"),
        ([Panel(), Row()], "a Panel and a Row, but can be only one widget"),
        ([Image("nowhere.png")], "has an Image that cannot be shown"),
    ],
)
def test_a_bad_widget_is_named_and_the_rest_go_on_once_it_is_gone(ui, components, message):
    good, bad = ui.spawn(box()), ui.spawn(*components)
    for _ in range(2):
        with pytest.raises((EntityError, AssetError), match=f"entity {bad} .*{message}"):
            ui.step()
    ui.despawn(bad)
    assert widget_rect(ui, good) == (235, 130, 10, 10)


def test_a_cycle_of_parents_is_an_error(ui):
    outer, inner = ui.nest(Column(), Column())
    ui.step()
    ui.add(outer, Parent(inner))
    with pytest.raises(EntityError, match="its own ancestor"):
        ui.step()
