import pytest

from ecs_engine.components import Button, Column, Focus, Hidden, Label, Panel, TextField
from ecs_engine.events import Cancelled, Clicked, Submitted, ValueChanged
from ecs_engine.systems import find_widget, widget_rect


@pytest.fixture
def field(ui):
    ui.nest(Panel(modal=True), TextField("red fox", name="name", max_length=12), Button("Next"))
    ui.step()
    return ui.widget("name", TextField)


def strike(ui, script):
    """Type a script in one step. Words in capitals are keys, with SHIFT+ or CTRL+ before them."""
    for word in script.split():
        *modifiers, key = word.lower().split("+")
        if word.isupper():
            ui.input.type_key(key, **dict.fromkeys(modifiers, True))
        else:
            ui.input.type(word)
    ui.step()


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("es BACKSPACE x", "red foxex"),
        ("HOME DELETE b END y", "bed foxy"),
        ("HOME BACKSPACE LEFT END DELETE RIGHT !", "red fox!"),
        ("SHIFT+LEFT SHIFT+LEFT ly", "red fly"),
        ("CTRL+SHIFT+LEFT LEFT _", "red _fox"),
        ("CTRL+BACKSPACE CTRL+BACKSPACE", ""),
        ("HOME CTRL+RIGHT CTRL+DELETE", "red"),
        ("CTRL+A é", "é"),
        ("SHIFT+HOME DELETE", ""),
        ("0123456789", "red fox01234"),
        ("[b]{x}", "red fox[b]{x"),
        ("e\N{COMBINING ACUTE ACCENT}", "red foxé"),
        ("x\N{COMBINING ACUTE ACCENT} BACKSPACE", "red fox"),
    ],
)
def test_editing(ui, field, script, text):
    strike(ui, script)
    assert field.text == text and type(field.text) is str


def test_cut_copy_and_paste(ui, field):
    strike(ui, "CTRL+SHIFT+LEFT CTRL+X")
    strike(ui, "HOME CTRL+V CTRL+C")
    strike(ui, "CTRL+V")
    assert ui.values(ValueChanged) == ["red ", "foxred ", "foxfoxred "]


def test_a_huge_paste_becomes_one_short_line(ui, field):
    ui.input.copy_text("a\r\nb\0\tc" + "d" * 5_000_000)
    strike(ui, "CTRL+A CTRL+V")
    assert field.text == "a b cddddddd"


def test_a_composition_is_not_text_until_it_is_committed(ui, field):
    ui.input.compose("ni")
    ui.step()
    strike(ui, "BACKSPACE ENTER ESCAPE")
    assert field.text == "red fox" and ui.recorded(Submitted) == ui.recorded(Cancelled) == []
    strike(ui, "你")
    strike(ui, "ENTER")
    assert ui.values(Submitted) == ["red fox你"]


def test_keys_type_and_do_not_navigate(ui, field):
    ui.input.type("s ")
    ui.tap("key:s", "key:space", "key:backspace")
    assert (field.text, ui.resource(Focus).entity) == ("red foxs ", find_widget(ui, "name"))
    assert ui.recorded(Cancelled) == []
    strike(ui, "ESCAPE")
    strike(ui, "DOWN")
    assert len(ui.recorded(Cancelled)) == 1 and ui.resource(Focus).entity == find_widget(ui, "Next")


def test_typing_within_one_step_follows_a_tab(ui):
    ui.nest(Column(), TextField(name="a"), TextField(name="b"))
    strike(ui, "one TAB two")
    assert [ui.widget(name, TextField).text for name in "ab"] == ["one", "two"]


def test_the_enter_that_opened_a_dialog_does_not_submit_it(ui):
    ui.spawn(Button("Rename"))
    ui.on(Clicked, lambda _: ui.nest(Panel(modal=True), TextField()))
    ui.input.press("key:enter")
    for _ in range(3):
        strike(ui, "ENTER")
    assert (len(ui.recorded(Clicked)), ui.recorded(Submitted)) == (1, [])


def test_the_mouse_places_the_caret_and_selects(ui, field):
    left, bottom, _, _ = widget_rect(ui, find_widget(ui, "name"))
    ui.input.move_mouse(left + 6, bottom + 5)
    ui.run(1, holding="mouse:left")
    ui.input.move_mouse(left + 6 + 14, bottom + 5)
    ui.run(1, holding="mouse:left")
    ui.run(30)
    strike(ui, "a")
    assert field.text == "a fox"
    ui.input.move_mouse(left + 6 + 14, bottom + 5)
    ui.tap("mouse:left", "mouse:left")
    strike(ui, "cat")
    assert field.text == "a cat"


def test_the_game_may_replace_the_text_under_the_caret(ui, field):
    strike(ui, "SHIFT+LEFT")
    field.text = "ox"
    strike(ui, "en")
    assert field.text == "oxen"


def test_a_chat_line_has_the_keys_only_from_a_click_until_enter(ui):
    ui.spawn(TextField(name="chat", focusable=False))
    strike(ui, "lost")
    ui.click("chat")
    strike(ui, "hi ENTER")
    strike(ui, "lost")
    assert ui.values(Submitted) == ["hi"] == [ui.widget("chat", TextField).text]


def test_a_pad_alone_enters_a_name(ui, field):
    field.text = ""
    for key in ("name", "J", "o", "x", "backspace", "space", "shift", "B", "done"):
        ui.choose(key)
    assert ui.values(Submitted) == ["Jo B"]
    assert (ui.recorded(Clicked), len(ui), ui.resource(Focus).entity) == ([], 3, find_widget(ui, "name"))


def test_the_pad_s_shortcuts_and_cancel_stay_with_the_keyboard(ui, field):
    ui.tap("pad:a", "pad:x", "pad:y", "pad:b")
    assert (field.text, len(ui), ui.recorded(Cancelled)) == ("red fo ", 3, [])


def test_the_keyboard_shows_the_text_since_it_may_cover_the_field(ui, field):
    ui.tap("pad:a")
    assert ui.widget("typed so far", Label).text == "red fox"
    ui.tap("pad:x")
    assert ui.widget("typed so far", Label).text == "red fo"


def test_the_keyboard_goes_when_its_field_is_hidden(ui, field):
    ui.tap("pad:a")
    ui.add(find_widget(ui, "name"), Hidden())
    ui.step()
    assert len(ui) == 3


@pytest.mark.parametrize("emoji", ["👍🏽", "🇫🇷", "👩‍👧", "❤️", "🏴\U000e0067\U000e0062\U000e007f"])
def test_an_emoji_is_passed_erased_and_cut_off_whole(ui, field, emoji):
    field.max_length = 3 * len(emoji)
    strike(ui, "CTRL+A")
    ui.input.type(emoji * 2)
    strike(ui, "LEFT x")
    assert field.text == f"{emoji}x{emoji}"
    ui.input.type(emoji)
    strike(ui, "END BACKSPACE")
    assert field.text == f"{emoji}x"


def test_the_caret_and_the_arrows_follow_right_to_left_writing(ui, field):
    field.text = "\N{HEBREW LETTER BET}\N{HEBREW LETTER GIMEL}"
    ui.click("name", across=0.9)
    strike(ui, "LEFT DELETE")
    assert field.text == "\N{HEBREW LETTER BET}"
